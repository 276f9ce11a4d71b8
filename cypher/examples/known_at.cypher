// What the memory believed about an entity at an earlier moment, mistakes included.
// :param {space: 'default', name: 'Ada', known_at: '2025-06-01T12:00:00Z'}
WITH datetime({datetime: datetime($known_at), timezone: 'Z'}) AS moment
MATCH (:GeEntity {space: $space, name: $name})-[fact:GE_FACT]->()
WHERE fact.recorded_at <= moment AND (fact.expired_at IS NULL OR moment < fact.expired_at)
RETURN fact.relation AS relation, fact.object AS object,
       fact.valid_at AS valid_at, fact.invalid_at AS invalid_at
ORDER BY relation, valid_at
