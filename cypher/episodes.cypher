// Episodes. `place` is the space's key, then `at`, `seq` and the id, as text that sorts in their
// order. `thread_place` is the same after the thread's key. Filters come in the map `$e`.

// name: by_id
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(key)
WHERE e.key IN $e.ids

// name: by_source
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(source_key)
WHERE e.source_key IN $e.sources

// name: by_kind
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(kind_key)
WHERE e.kind_key IN $e.kind_keys

// name: by_thread
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(thread_place)
WHERE e.thread_place >= $e.threads[0] + $e.first AND e.thread_place < $e.threads[0] + $e.last

// name: by_threads
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(thread_key, seq)
WHERE e.thread_key IN $e.threads AND e.seq IS NOT NULL

// name: by_time
MATCH (e:GeEpisode) USING INDEX e:GeEpisode(place)
WHERE e.place >= $space + $e.first AND e.place < $space + $e.last

// name: by_as_of
// Those said by the period's end, then the later ones that support a fact valid in it.
CALL () {
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(place)
  WHERE e.place >= $space AND e.place < $space + $e.said_by
  RETURN e
  UNION ALL
  MATCH ()-[held:GE_FACT]->() USING INDEX held:GE_FACT(space_key, valid_us)
  WHERE held.space_key = $space AND @episodes.fact_holds
  WITH left(held.key, $e.id_length) AS fact_key
  MATCH (stated:GeEvidence) USING INDEX stated:GeEvidence(key)
  WHERE stated.key STARTS WITH fact_key AND @episodes.evidence_stands
  WITH DISTINCT stated.episode_key AS episode_key
  MATCH (e:GeEpisode {key: episode_key}) USING INDEX e:GeEpisode(key)
  WHERE e.at_us >= $e.as_of[1]
  RETURN e
}
WITH e WHERE true

// name: evidence_stands
stated.role = 'supports' AND stated.recorded_us <= $e.known AND stated.expired_us > $e.known

// name: fact_holds
held.valid_us < $e.as_of[1] AND held.invalid_us > $e.as_of[0]
AND held.recorded_us <= $e.known AND held.expired_us > $e.known

// name: if_ids
AND e.key IN $e.ids

// name: if_known_at
AND e.recorded_us <= $e.known

// name: if_said
AND e.at_us >= $e.said[0] AND e.at_us < $e.said[1]

// name: if_as_of
AND (e.at_us < $e.as_of[1] OR EXISTS {
  MATCH (stated:GeEvidence) USING INDEX stated:GeEvidence(episode_key)
  WHERE stated.episode_key = e.key AND @episodes.evidence_stands
  WITH stated.fact_key AS fact_key
  MATCH ()-[held:GE_FACT]->() USING INDEX held:GE_FACT(key)
  WHERE held.key STARTS WITH fact_key AND @episodes.fact_holds
})

// name: if_kinds
AND e.kind IN $e.kinds

// name: if_speakers
AND e.speaker IN $e.speakers

// name: if_speaker_ids
AND e.speaker_id IN $e.speaker_ids

// name: if_roles
AND e.role IN $e.roles

// name: if_threads
AND e.thread_key IN $e.threads

// name: if_sources
AND e.source_key IN $e.sources

// name: if_metadata
AND all(allowed IN $e.metadata WHERE any(tag IN e.tags WHERE tag IN allowed))

// name: list
@entry
  @conditions
WITH e ORDER BY e.@order @direction SKIP $offset LIMIT $limit
RETURN e.record, e.text

// name: count
@entry
  @conditions
RETURN count(e)

// name: surroundings
UNWIND $keys AS key
MATCH (centre:GeEpisode {key: key}) USING INDEX centre:GeEpisode(key)
WITH centre.id AS id, centre.thread_key AS thread, centre.thread_place AS place
RETURN id, COLLECT {
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(thread_place)
  WHERE e.thread_place > thread AND e.thread_place < place
    @conditions
  WITH e ORDER BY e.thread_place DESC LIMIT $before
  RETURN [e.record, e.text]
} AS earlier, COLLECT {
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(thread_place)
  WHERE e.thread_place > place AND e.thread_place < thread + '~'
    @conditions
  WITH e ORDER BY e.thread_place LIMIT $after
  RETURN [e.record, e.text]
} AS later

// name: last_seqs
UNWIND $keys AS thread
@episodes.last_seq
RETURN thread, seq

// name: newest_threads_seq
MATCH (newest:GeEpisode) USING INDEX newest:GeEpisode(place)
WHERE newest.place STARTS WITH $space
WITH newest ORDER BY newest.place DESC LIMIT 1
WITH newest.thread_key AS thread
@episodes.last_seq
RETURN [thread, seq]

// name: last_seq
CALL (thread) {
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(thread_key, seq)
  WHERE e.thread_key = thread AND e.seq IS NOT NULL
  RETURN e.seq AS seq ORDER BY e.thread_key DESC, e.seq DESC LIMIT 1
}

// name: has_spoken
EXISTS {
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(speaker_key, recorded_us)
  WHERE e.speaker_key = speaker.key AND e.recorded_us <= $known
}

// name: speakers
MATCH (speaker:GeSpeaker) USING INDEX speaker:GeSpeaker(key)
WHERE speaker.key STARTS WITH $space AND @episodes.has_spoken
RETURN speaker.name, speaker.speaker_id, speaker.role

// name: save
UNWIND $episodes AS row
MERGE (e:GeEpisode {key: row.key})
SET e = row, e.at = datetime(row.at), e.recorded_at = datetime(row.recorded_at)
WITH row WHERE row.speaker_key IS NOT NULL
MERGE (speaker:GeSpeaker {key: row.speaker_key})
  ON CREATE SET speaker.name = row.speaker, speaker.speaker_id = row.speaker_id,
                speaker.role = row.role

// name: erase_text
UNWIND $keys AS key
MATCH (e:GeEpisode {key: key}) USING INDEX e:GeEpisode(key)
SET e.text = ''
WITH e
CALL (e) { MATCH (j:GeJob {key: e.key}) DELETE j }
MATCH (e)-[:GE_HAS_CHUNK]->(c)
DETACH DELETE c
WITH count(*) AS erased
MATCH (s:GeSpace {key: $space})
SET s.chunks = s.chunks - erased

// name: erase
UNWIND $keys AS key
MATCH (gone:GeEpisode {key: key}) USING INDEX gone:GeEpisode(key)
WITH gone, gone.speaker_key AS speaker_key
DETACH DELETE gone
WITH collect(DISTINCT speaker_key) AS speaker_keys
MATCH (speaker:GeSpeaker) USING INDEX speaker:GeSpeaker(key)
WHERE speaker.key IN speaker_keys AND NOT @episodes.has_spoken
DETACH DELETE speaker

// name: columns
n.record, n.text
