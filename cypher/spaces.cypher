// Spaces, their write locks and their settings.

// name: lock
// Setting a property takes the node's write lock, so all that is read after it is the latest.
// It brings back what an `add` is likely to ask next.
MERGE (s:GeSpace {key: $space})
  ON CREATE SET s.chunks = 0, s.served = 0
SET s.name = $name
WITH s
RETURN s.last_us, s.dimensions, COLLECT { @spaces.newest_settings LIMIT 1 },
       COLLECT { @episodes.newest_threads_seq }

// name: stamp
// The last step of every write. Only a space with work to do has a `turn`.
CALL () { @episodes.save }
CALL () { @chunks.save }
CALL () { @jobs.save }
MATCH (s:GeSpace {key: $space})
SET s.last_us = $time, s.turn = CASE WHEN EXISTS {
  MATCH (j:GeJob) USING INDEX j:GeJob(queue, recorded_us)
  WHERE j.queue = $space AND j.recorded_us IS NOT NULL
} THEN s.served END

// name: names
MATCH (s:GeSpace) RETURN s.name

// name: last_time
MATCH (s:GeSpace {key: $space}) RETURN s.last_us

// name: newest_settings
MATCH (n:GeSettings) USING INDEX n:GeSettings(key)
WHERE n.key STARTS WITH $space
RETURN n.record ORDER BY n.key DESC

// name: settings
@spaces.newest_settings LIMIT $limit

// name: drop_facts
MATCH ()-[f:GE_FACT]->() USING INDEX f:GE_FACT(key)
WHERE f.key STARTS WITH $space
WITH f LIMIT $limit
DELETE f
RETURN count(*)

// name: drop_nodes
MATCH (n:@label) USING INDEX n:@label(key)
WHERE n.key STARTS WITH $space
WITH n LIMIT $limit
@rows.erase_node
RETURN count(*)
