// Every value that a relation has had, in order, with the words that each one rests on.
// :param {space: 'default', name: 'Ada', relation: 'lives_in'}
MATCH (:GeEntity {space: $space, name: $name})-[fact:GE_FACT {relation: $relation}]->(object)
WHERE fact.expired_at IS NULL
RETURN object.name AS value, fact.valid_at AS valid_at, fact.invalid_at AS invalid_at, COLLECT {
  // The keys of a fact's versions and of its evidence start with the same 40 characters.
  MATCH (evidence:GeEvidence {role: 'supports'})
  WHERE evidence.key STARTS WITH left(fact.key, 40) AND evidence.expired_at IS NULL
  MATCH (episode:GeEpisode {key: evidence.episode_key})
  RETURN episode.text ORDER BY episode.at
} AS sources
ORDER BY fact.valid_us
