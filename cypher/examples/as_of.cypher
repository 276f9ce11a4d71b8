// What was true of an entity on a date, as far as is known now.
// :param {space: 'default', name: 'Ada', as_of: '2025-02-01'}
// Cypher orders equal instants by their offsets, so times are compared as milliseconds.
WITH datetime($as_of).epochMillis AS moment
MATCH (subject:GeEntity {space: $space, name: $name})-[fact:GE_FACT]->(object)
WHERE fact.expired_at IS NULL
  AND (fact.valid_at IS NULL OR fact.valid_at.epochMillis <= moment)
  AND (fact.invalid_at IS NULL OR moment < fact.invalid_at.epochMillis)
RETURN subject, fact, object
ORDER BY fact.relation, object.name
