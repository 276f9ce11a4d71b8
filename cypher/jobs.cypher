// The queue. A job's `queue` is its space's key, with a mark after it once the job has failed.
// Leases run on the server's clock, so the workers' clocks need not agree.

// name: save
UNWIND $jobs AS row
MATCH (e:GeEpisode {key: row.key}) USING INDEX e:GeEpisode(key)
MERGE (j:GeJob {key: row.key})
SET j = row, j.recorded_us = e.recorded_us, j.place = e.place

// name: in_queue
MATCH (j:GeJob) USING INDEX j:GeJob(queue, recorded_us)
WHERE j.queue = $queue AND j.recorded_us <= $known

// name: pending
@jobs.in_queue
RETURN count(j)

// name: failures
@jobs.in_queue
RETURN j.record ORDER BY j.recorded_us, j.place

// name: due
MATCH (j:GeJob) USING INDEX j:GeJob(queue, recorded_us)
WHERE j.queue = s.key AND j.recorded_us IS NOT NULL AND j.due_us <= $now

// name: is_free
NOT EXISTS {
  MATCH (held:GeJob) USING INDEX held:GeJob(queue, leased_until_ms)
  WHERE held.queue = s.key AND held.leased_until_ms > timestamp() AND held.worker <> $worker
}

// name: any_space
MATCH (s:GeSpace) USING INDEX s:GeSpace(turn)
WHERE s.turn IS NOT NULL

// name: named_spaces
MATCH (s:GeSpace) USING INDEX s:GeSpace(key)
WHERE s.key IN $keys AND s.turn IS NOT NULL

// name: next_spaces
// Takes no lock, so asking when there is nothing to do costs little.
@entry AND @jobs.is_free AND EXISTS { @jobs.due }
RETURN s.name ORDER BY s.turn LIMIT $limit

// name: lease
MATCH (s:GeSpace {key: $space})
SET s.name = $name
WITH s SKIP 0 WHERE @jobs.is_free
CALL (s) {
  @jobs.due
  RETURN j ORDER BY j.queue, j.recorded_us, j.place LIMIT $limit
}
SET j.worker = $worker, j.leased_until_ms = timestamp() + $milliseconds,
    s.served = $now, s.turn = $now
RETURN j.record

// name: renew
// The first SET takes the job's lock. It may have changed hands before that.
MATCH (j:GeJob) USING INDEX j:GeJob(worker)
WHERE j.worker = $worker
SET j.renewing = true
REMOVE j.renewing
WITH j, properties(j).worker AS holder WHERE holder = $worker
SET j.leased_until_ms = CASE $milliseconds WHEN 0 THEN 0 ELSE timestamp() + $milliseconds END

// name: finish
UNWIND $keys AS key
MATCH (j:GeJob {key: key}) USING INDEX j:GeJob(key)
WHERE j.worker = $worker
DELETE j
RETURN key
