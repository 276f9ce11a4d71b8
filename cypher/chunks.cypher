// Passages: their full text and their vectors. A chunk's `words` are hashes of the space and each
// term, so Lucene never parses users' text, and a search reads only its own space's postings.

// name: hits
// Each episode's text is sent once, however many of its chunks were found.
WITH e, collect([c.record, score]) AS chunks
RETURN collect([e.record, e.text, chunks])

// name: list
@entry
  @conditions
WITH e ORDER BY e.@order DESC
CALL (e) { MATCH (e)-[:GE_HAS_CHUNK]->(c) RETURN c ORDER BY c.key }
WITH e, c, 0.0 AS score LIMIT $limit
@chunks.hits

// name: passing
MATCH (e)-[:GE_HAS_CHUNK]->(c)
WHERE c.key STARTS WITH $space
  @conditions
WITH e, c, score LIMIT $limit
@chunks.hits

// name: catch_up
// The index follows commits in the background, which keeps `add` quick. Its readers wait for it.
CALL db.index.fulltext.awaitEventuallyConsistentIndexRefresh()

// name: matching
// Matches stream out best first, so the filter runs only until enough have passed.
@chunks.catch_up
CALL db.index.fulltext.queryNodes('ge_chunk_words', $queries[0]) YIELD node AS c, score
@chunks.passing

// name: matching_many
// For more terms than one Lucene query may hold. BM25 is a sum over terms.
@chunks.catch_up
UNWIND $queries AS words
CALL db.index.fulltext.queryNodes('ge_chunk_words', words) YIELD node AS c, score AS part
WITH c, sum(part) AS score ORDER BY score DESC
@chunks.passing

// name: matching_uncommitted
// The index does not see a transaction's own writes, so a writer scans, and ranks by terms held.
@entry
  @conditions
MATCH (e)-[:GE_HAS_CHUNK]->(c)
WITH e, c, size([word IN $words WHERE c.words CONTAINS word]) AS score WHERE score > 0
WITH e, c, score ORDER BY score DESC LIMIT $limit
@chunks.hits

// name: term_counts_uncommitted
MATCH (c:GeChunk) USING INDEX c:GeChunk(key)
WHERE c.key STARTS WITH $space
WITH collect(c.words) AS texts
RETURN size(texts), [word IN $words | size([text IN texts WHERE text CONTAINS word])]

// name: term_counts
@chunks.catch_up
MATCH (s:GeSpace {key: $space})
RETURN s.chunks, COLLECT {
  UNWIND $words AS word
  CALL (word) {
    CALL db.index.fulltext.queryNodes('ge_chunk_words', word) YIELD score
    RETURN count(*) AS holding
  }
  RETURN holding
}

// name: vector_state
MATCH (s:GeSpace {key: $space}) RETURN s.dimensions, s.indexed, s.chunks

// name: nearest_exact
@entry
  @conditions
MATCH (e)-[:GE_HAS_CHUNK]->(c)
WHERE c.comparable
WITH e, c, 2 * vector.similarity.cosine(c.embedding, $vector) - 1 AS score
ORDER BY score DESC LIMIT $limit
@chunks.hits

// name: nearest_indexed
// The index cannot filter, so it is asked for more than is needed.
CALL db.index.vector.queryNodes($index, $candidates, $vector)
YIELD node AS c, score AS similarity
WITH c, 2 * similarity - 1 AS score
@chunks.passing

// name: vectors
UNWIND $keys AS key
MATCH (e:GeEpisode {key: key}) USING INDEX e:GeEpisode(key)
MATCH (e)-[:GE_HAS_CHUNK]->(c)
WHERE c.comparable IS NOT NULL
WITH e, c ORDER BY e.id, c.start
RETURN collect([e.id, c.start, c.embedding])

// name: vector_page
MATCH (c:GeChunk) USING INDEX c:GeChunk(key)
WHERE c.key > $after AND c.key < $space + '~' AND c.comparable IS NOT NULL
WITH c ORDER BY c.key LIMIT $limit
RETURN c.key, [(e)-[:GE_HAS_CHUNK]->(c) | e.id][0], c.start, c.embedding

// name: save
UNWIND $chunks AS row
MATCH (e:GeEpisode {key: row.episode_key}) USING INDEX e:GeEpisode(key)
MERGE (c:GeChunk {key: row.key})
WITH e, c, row, c.record IS NULL AS is_new
SET c.start = row.start, c.words = row.words, c.record = row.record
WITH e, c WHERE is_new
CREATE (e)-[:GE_HAS_CHUNK]->(c)
WITH count(*) AS added
MATCH (s:GeSpace {key: $space})
SET s.chunks = s.chunks + added

// name: save_vectors
// A space joins the vector index when it grows large. Until then a scan is quicker, and exact.
MATCH (s:GeSpace {key: $space})
WITH s, coalesce(s.indexed, false) AS was_indexed, s.chunks >= $large AS is_large
CALL (was_indexed) {
  UNWIND $rows AS row
  MATCH (c:GeChunk {key: row.key}) USING INDEX c:GeChunk(key)
  CALL db.create.setNodeVectorProperty(c, 'embedding', row.embedding)
  SET c.comparable = row.comparable
  WITH c WHERE was_indexed
  SET c:$($label)
}
CALL (was_indexed, is_large) {
  UNWIND CASE WHEN is_large AND NOT was_indexed THEN [$space] ELSE [] END AS prefix
  MATCH (c:GeChunk) USING INDEX c:GeChunk(key)
  WHERE c.key STARTS WITH prefix AND c.comparable
  SET c:$($label)
}
SET s.indexed = was_indexed OR is_large, s.dimensions = $dimensions
RETURN CASE WHEN s.indexed THEN s.dimensions END

// name: erase_vectors
MATCH (s:GeSpace {key: $space})
REMOVE s.dimensions, s.indexed
WITH s
MATCH (c:GeChunk) USING INDEX c:GeChunk(key)
WHERE c.key STARTS WITH $space
REMOVE c.embedding, c.comparable, c:$($label)
