// What rows of several types share. `@label` is the type's label.

// name: save
UNWIND $rows AS row
MERGE (n:@label {key: row.key})
SET n = row

// name: by_key
UNWIND $keys AS key
MATCH (n:@label {key: key}) USING INDEX n:@label(key)

// name: existing
@rows.by_key
RETURN key

// name: erase_node
// Slots and lookups are nodes that stand in for indexes, and go with the row that they point to.
CALL (n) { MATCH (entry)-[:GE_FINDS]->(n) DETACH DELETE entry }
DETACH DELETE n

// name: erase
@rows.by_key
WITH n, n.entity_key AS entity_key
@rows.erase_node
RETURN collect(DISTINCT entity_key) AS entity_keys

// name: create
// A claim, link or evidence row, in place of any that has its key.
CALL () { @rows.erase }
CALL () {
  UNWIND $rows AS row
  CREATE (n:@label)
  SET n = row.properties, n.recorded_at = datetime(row.recorded_at),
      n.expired_at = datetime(row.expired_at)
  FOREACH (value IN row.lookups | CREATE (:GeLookup {value: value})-[:GE_FINDS]->(n))
  FOREACH (place IN row.slots | CREATE (slot:GeSlot)-[:GE_FINDS]->(n) SET slot = place)
}
RETURN entity_keys

// name: expire
@rows.by_key
SET n.expired_us = $time, n.expired_at = datetime($expired_at)
WITH n
MATCH (slot:GeSlot)-[:GE_FINDS]->(n)
DETACH DELETE slot

// name: list
// Versioned rows. `@entry` finds `n` by one index, and `@conditions` holds the other filters.
@entry
  @conditions
RETURN DISTINCT n.record, n.expired_us

// name: by_prefix
// The versions of a row share the start of their keys, as do all the rows of a space.
UNWIND $where.values AS prefix
MATCH (n:@label) USING INDEX n:@label(key)
WHERE n.key STARTS WITH prefix

// name: by_property
MATCH (n:@label) USING INDEX n:@label(@property)
WHERE n.@property IN $where.values

// name: by_lookup
MATCH (lookup:GeLookup) USING INDEX lookup:GeLookup(value)
WHERE lookup.value IN $where.values
MATCH (lookup)-[:GE_FINDS]->(n)
WHERE n:@label

// name: if_property
AND n.@property IN $where.@property

// name: if_lookup
AND EXISTS { (other:GeLookup)-[:GE_FINDS]->(n) WHERE other.value IN $where.lookups }

// name: if_known
AND n.recorded_us <= $where.known AND n.expired_us > $where.standing

// name: page
MATCH (n:@label) USING INDEX n:@label(key)
WHERE n.key > $after AND n.key < $space + '~'
WITH n ORDER BY n.key LIMIT $limit
RETURN n.key, @columns

// name: record
n.record

// name: version
n.record, n.expired_us
