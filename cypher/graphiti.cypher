// Reads a Graphiti database for `graphengine import`. Nothing here writes.

// name: episode_ids
MATCH (episode:Episodic)
WHERE episode.uuid IS NOT NULL
RETURN elementId(episode)
ORDER BY episode.group_id, episode.valid_at, episode.created_at, episode.uuid

// name: episodes
UNWIND $ids AS id
MATCH (episode:Episodic)
WHERE elementId(episode) = id
RETURN episode {
  .uuid, .group_id, .name, .content, .source, .source_description, .valid_at, .created_at
}

// name: edge_ids
MATCH (:Entity)-[edge:RELATES_TO]->(:Entity)
WHERE edge.uuid IS NOT NULL
RETURN elementId(edge)
ORDER BY edge.group_id, edge.valid_at, edge.created_at, edge.uuid

// name: edges
UNWIND $ids AS id
MATCH (subject)-[edge:RELATES_TO]->(object)
WHERE elementId(edge) = id
RETURN edge {
  .uuid, .name, .fact, .episodes, .valid_at, .invalid_at, .created_at, .expired_at,
  .reference_time,
  group_id: coalesce(edge.group_id, subject.group_id),
  subject: subject.name, subject_uuid: subject.uuid,
  object: object.name, object_uuid: object.uuid
}

// name: namesakes
// Entities that share their name with another in their group.
MATCH (entity:Entity)
WHERE entity.uuid IS NOT NULL
WITH entity.group_id AS group_id, toLower(toStringOrNull(entity.name)) AS name,
  collect(entity.uuid) AS uuids
WHERE size(uuids) > 1
UNWIND uuids AS uuid
RETURN uuid
