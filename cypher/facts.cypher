// Facts: one GE_FACT relationship for each version. Filters come in the map `$f`. An entry finds
// `f` by one index. `@side` is `subject` or `object`.

// name: by_id
UNWIND $f.ids AS prefix
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(key)
WHERE f.key STARTS WITH prefix
  @conditions

// name: by_evidence
MATCH (source:GeEvidence) USING INDEX source:GeEvidence(episode_key)
WHERE source.episode_key IN $e.ids
WITH DISTINCT source.fact_key AS prefix
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(key)
WHERE f.key STARTS WITH prefix
  @conditions

// name: by_side
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(@side_key, expired_us, relation_key, invalid_us)
WHERE f.@side_key IN $f.@entities
  @conditions

// name: by_relation
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(relation_key)
WHERE f.space_key = $space
  @conditions

// name: by_time
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(space_key, @time)
WHERE f.space_key = $space AND f.@time >= $f.@period[0] AND f.@time < $f.@period[1]
WITH f SKIP 0 WHERE true
  @conditions

// name: by_space
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(space_key, valid_us)
WHERE f.space_key = $space
  @conditions

// name: by_either
CALL () {
  @first
  RETURN f
  UNION
  @second
  RETURN f
}

// name: if_valid
AND f.valid_us < $f.valid[1] AND f.invalid_us > $f.valid[0]

// name: if_latest
AND f.expired_us = $never

// name: if_known
AND f.recorded_us <= $f.known AND f.expired_us > $f.standing

// name: if_relations
AND f.relation_key IN $f.relations

// name: any_relation
AND f.relation_key IS NOT NULL

// name: if_subject_ids
AND f.subject_key IN $f.subject_ids

// name: if_object_ids
AND f.object_key IN $f.object_ids

// name: if_entity_ids
AND any(side IN [f.subject_key, f.object_key] WHERE side IN $f.entity_ids)

// name: if_ids
AND left(f.key, $f.id_length) IN $f.ids

// name: if_changed
AND any(time IN [f.recorded_us, f.expired_us] WHERE $f.changed[0] <= time < $f.changed[1])

// name: if_bounded
AND any(time IN [f.valid_us, f.invalid_us] WHERE $f.bounded[0] <= time < $f.bounded[1])

// name: support
// The evidence known at `known`, or in the last microsecond of a version that had expired by then.
WITH left(f.key, $f.id_length) AS fact_key,
     CASE WHEN f.expired_us <= $f.known THEN f.expired_us - 1 ELSE $f.known END AS moment
MATCH (v:GeEvidence) USING INDEX v:GeEvidence(key)
WHERE v.key STARTS WITH fact_key AND v.role = 'supports'
  AND v.recorded_us <= moment AND v.expired_us > moment

// name: if_evidence
AND EXISTS {
  @facts.support
  WITH v.episode_key AS episode_key
  MATCH (e:GeEpisode) USING INDEX e:GeEpisode(key)
  WHERE e.key = episode_key
    @episodes
  RETURN e
}

// name: columns
f.record, f.expired_us, COLLECT { @facts.support RETURN DISTINCT v.episode_id }

// name: order
f.valid_us @direction, f.subject @direction, f.relation @direction, f.object @direction,
f.id @direction, f.recorded_us @direction

// name: list
// Sorting on the index's first column too lets a listing of the whole space stop early.
@entry
WITH f ORDER BY f.space_key @direction, @facts.order SKIP $offset LIMIT $limit
RETURN @facts.columns

// name: count
@entry
RETURN count(f)

// name: newest_on_side
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(@side_key, valid_us)
WHERE f.@side_key = entity
  @conditions
RETURN f ORDER BY f.@side_key DESC, @facts.order LIMIT $limit

// name: edges
UNWIND $keys AS entity
CALL (entity) {
  CALL (entity) {
    @first
    UNION
    @second
  }
  RETURN f ORDER BY @facts.order LIMIT $limit
}
RETURN entity, @facts.columns

// name: page
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(key)
WHERE f.key > $after AND f.key < $space + '~'
WITH f ORDER BY f.key LIMIT $limit
RETURN f.key, f.record, f.expired_us

// name: by_key
UNWIND $keys AS key
MATCH ()-[f:GE_FACT {key: key}]->() USING INDEX f:GE_FACT(key)

// name: erase
@facts.by_key
WITH f, [f.subject_key, f.object_key] AS sides
DELETE f
WITH sides
UNWIND sides AS side
RETURN collect(DISTINCT side) AS entity_keys

// name: create
CALL () { @facts.erase }
CALL () {
  UNWIND $rows AS row
  MERGE (subject:GeEntity {key: row.subject_key})
    ON CREATE SET subject.id = row.subject_id, subject.name = row.subject, subject.space = row.space
  MERGE (object:GeEntity {key: row.object_key})
    ON CREATE SET object.id = row.object_id, object.name = row.object, object.space = row.space
  CREATE (subject)-[f:GE_FACT]->(object)
  SET f = row, f.valid_at = datetime(row.valid_at), f.invalid_at = datetime(row.invalid_at),
      f.recorded_at = datetime(row.recorded_at), f.expired_at = datetime(row.expired_at)
}
RETURN entity_keys

// name: expire
@facts.by_key
SET f.expired_us = $time, f.expired_at = datetime($expired_at)
