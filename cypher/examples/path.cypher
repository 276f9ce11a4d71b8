// The shortest chain between two entities whose every link was true on a date.
// :param {space: 'default', name: 'Ada', other: 'Grace', as_of: '2025-02-01'}
WITH datetime($as_of).epochMillis AS moment
MATCH (start:GeEntity {space: $space, name: $name}), (end:GeEntity {space: $space, name: $other})
MATCH path = shortestPath((start)-[:GE_FACT*..6]-(end))
WHERE all(fact IN relationships(path) WHERE fact.expired_at IS NULL
  AND (fact.valid_at IS NULL OR fact.valid_at.epochMillis <= moment)
  AND (fact.invalid_at IS NULL OR moment < fact.invalid_at.epochMillis))
RETURN path
