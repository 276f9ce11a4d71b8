// Entity nodes are the ends of facts, and are there for people to read. Links are the record.

// name: ids
MATCH (n:GeLink) USING INDEX n:GeLink(place)
WHERE n.place STARTS WITH $space
  @conditions
WITH n ORDER BY n.place, n.entity_name, n.entity_id
RETURN DISTINCT n.entity_id SKIP $offset LIMIT $limit

// name: refresh
// Name each entity after its newest link, or else a fact. Erase it if it has neither.
UNWIND $entity_keys AS key
MERGE (entity:GeEntity {key: key})
WITH entity, COLLECT {
  MATCH (n:GeLink) USING INDEX n:GeLink(entity_key)
  WHERE n.entity_key = key
  RETURN n ORDER BY n.expired_us DESC, n.recorded_us DESC LIMIT 1
}[0] AS link, COLLECT {
  MATCH (entity)-[f:GE_FACT]-()
  RETURN CASE f.subject_key WHEN key THEN f.subject ELSE f.object END LIMIT 1
}[0] AS name_in_fact
SET entity.id = coalesce(link.entity_id, entity.id), entity.space = $name,
    entity.name = coalesce(link.entity_name, name_in_fact), entity.type = link.entity_type
WITH entity WHERE link IS NULL AND name_in_fact IS NULL
DETACH DELETE entity
