// Claims. An unexpired one has a GeSlot node for each of its sides. `slot` is the relation and
// that side's mention, and `pair` those and the other side. `@lane` is one of the two.

// name: by_mention
CALL () {
  MATCH (n:GeClaim) USING INDEX n:GeClaim(subject_key, relation_key)
  WHERE n.subject_key IN $where.values @relation
  RETURN n
  UNION
  MATCH (n:GeClaim) USING INDEX n:GeClaim(object_key, relation_key)
  WHERE n.object_key IN $where.values @relation
  RETURN n
}
WITH n WHERE true

// name: any_relation
AND n.relation_key IS NOT NULL

// name: if_mention
AND (n.subject_key IN $where.mentions OR n.object_key IN $where.mentions)

// name: in_use
UNWIND $keys AS key
WITH key WHERE EXISTS {
  MATCH (n:GeClaim) USING INDEX n:GeClaim(subject_key, relation_key)
  WHERE n.subject_key = key AND n.relation_key IS NOT NULL AND n.expired_us = $never
} OR EXISTS {
  MATCH (n:GeClaim) USING INDEX n:GeClaim(object_key, relation_key)
  WHERE n.object_key = key AND n.relation_key IS NOT NULL AND n.expired_us = $never
}
RETURN key

// name: whole_slots
UNWIND $queries AS ask
MATCH (s:GeSlot) USING INDEX s:GeSlot(@lane, end_us)
WHERE s.@lane IN ask.lanes AND s.end_us IS NOT NULL
WITH ask, s
MATCH (s)-[:GE_FINDS]->(n)
RETURN ask.number, n.record

// name: slots_around
// Reaches are banded by length. One that overlaps the range starts at most its band's length
// before it, so every branch is a short seek, however many claims the slot has.
UNWIND $queries AS ask
UNWIND ask.lanes AS lane
CALL (ask, lane) {
  UNWIND range(0, size(ask.earliest) - 1) AS band
  MATCH (s:GeSlot) USING INDEX s:GeSlot(@lane, band, start_us)
  WHERE s.@lane = lane AND s.band = band
    AND s.start_us >= ask.earliest[band] AND s.start_us < ask.end
  WITH s WHERE s.end_us + 0 > ask.start
  RETURN s
  UNION ALL
  MATCH (s:GeSlot) USING INDEX s:GeSlot(@lane, end_us)
  WHERE s.@lane = lane AND s.end_us <= ask.start
  RETURN s ORDER BY s.@lane DESC, s.end_us DESC LIMIT $margin
  UNION ALL
  UNWIND range(0, size(ask.earliest) - 1) AS band
  CALL (ask, lane, band) {
    MATCH (s:GeSlot) USING INDEX s:GeSlot(@lane, band, start_us)
    WHERE s.@lane = lane AND s.band = band AND s.start_us >= ask.end
    RETURN s ORDER BY s.@lane, s.band, s.start_us LIMIT $margin
  }
  RETURN s ORDER BY s.start_us LIMIT $margin
}
MATCH (s)-[:GE_FINDS]->(n)
RETURN ask.number, n.record
