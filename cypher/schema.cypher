// The constraints and indexes. Every `key` starts with a hash of the space's name, so a range of
// keys is a space, and no lookup can cross into another. `*_us` is microseconds since 1970.

// name: create
CREATE CONSTRAINT ge_format IF NOT EXISTS FOR (n:GeFormat) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_space IF NOT EXISTS FOR (n:GeSpace) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_settings IF NOT EXISTS FOR (n:GeSettings) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_episode IF NOT EXISTS FOR (n:GeEpisode) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_speaker IF NOT EXISTS FOR (n:GeSpeaker) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_chunk IF NOT EXISTS FOR (n:GeChunk) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_tombstone IF NOT EXISTS FOR (n:GeTombstone) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_job IF NOT EXISTS FOR (n:GeJob) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_claim IF NOT EXISTS FOR (n:GeClaim) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_link IF NOT EXISTS FOR (n:GeLink) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_entity IF NOT EXISTS FOR (n:GeEntity) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT ge_evidence IF NOT EXISTS FOR (n:GeEvidence) REQUIRE n.key IS UNIQUE;

CREATE INDEX ge_space_turn IF NOT EXISTS FOR (n:GeSpace) ON (n.turn);
CREATE INDEX ge_job_queue IF NOT EXISTS FOR (n:GeJob) ON (n.queue, n.recorded_us);
CREATE INDEX ge_job_lease IF NOT EXISTS FOR (n:GeJob) ON (n.queue, n.leased_until_ms);
CREATE INDEX ge_job_worker IF NOT EXISTS FOR (n:GeJob) ON (n.worker);

CREATE INDEX ge_episode_place IF NOT EXISTS FOR (n:GeEpisode) ON (n.place);
CREATE INDEX ge_episode_thread_place IF NOT EXISTS FOR (n:GeEpisode) ON (n.thread_place);
CREATE INDEX ge_episode_seq IF NOT EXISTS FOR (n:GeEpisode) ON (n.thread_key, n.seq);
CREATE INDEX ge_episode_speaker IF NOT EXISTS FOR (n:GeEpisode) ON (n.speaker_key, n.recorded_us);
CREATE INDEX ge_episode_source IF NOT EXISTS FOR (n:GeEpisode) ON (n.source_key);
CREATE INDEX ge_episode_kind IF NOT EXISTS FOR (n:GeEpisode) ON (n.kind_key);
CREATE FULLTEXT INDEX ge_chunk_words IF NOT EXISTS FOR (n:GeChunk) ON EACH [n.words]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: true}};

CREATE INDEX ge_claim_episode IF NOT EXISTS FOR (n:GeClaim) ON (n.episode_key);
CREATE INDEX ge_claim_relation IF NOT EXISTS FOR (n:GeClaim) ON (n.relation_key);
CREATE INDEX ge_claim_subject IF NOT EXISTS FOR (n:GeClaim) ON (n.subject_key, n.relation_key);
CREATE INDEX ge_claim_object IF NOT EXISTS FOR (n:GeClaim) ON (n.object_key, n.relation_key);
CREATE INDEX ge_slot_start IF NOT EXISTS FOR (n:GeSlot) ON (n.slot, n.band, n.start_us);
CREATE INDEX ge_slot_end IF NOT EXISTS FOR (n:GeSlot) ON (n.slot, n.end_us);
CREATE INDEX ge_pair_start IF NOT EXISTS FOR (n:GeSlot) ON (n.pair, n.band, n.start_us);
CREATE INDEX ge_pair_end IF NOT EXISTS FOR (n:GeSlot) ON (n.pair, n.end_us);
CREATE INDEX ge_lookup IF NOT EXISTS FOR (n:GeLookup) ON (n.value);
CREATE INDEX ge_link_entity IF NOT EXISTS FOR (n:GeLink) ON (n.entity_key);
CREATE INDEX ge_link_place IF NOT EXISTS FOR (n:GeLink) ON (n.place);
CREATE INDEX ge_evidence_episode IF NOT EXISTS FOR (n:GeEvidence) ON (n.episode_key);

CREATE INDEX ge_fact_key IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.key);
CREATE INDEX ge_fact_subject IF NOT EXISTS FOR ()-[f:GE_FACT]-()
ON (f.subject_key, f.expired_us, f.relation_key, f.invalid_us);
CREATE INDEX ge_fact_object IF NOT EXISTS FOR ()-[f:GE_FACT]-()
ON (f.object_key, f.expired_us, f.relation_key, f.invalid_us);
CREATE INDEX ge_fact_subject_order IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.subject_key, f.valid_us);
CREATE INDEX ge_fact_object_order IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.object_key, f.valid_us);
CREATE INDEX ge_fact_relation IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.relation_key);
CREATE INDEX ge_fact_valid IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.space_key, f.valid_us);
CREATE INDEX ge_fact_invalid IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.space_key, f.invalid_us);
CREATE INDEX ge_fact_recorded IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.space_key, f.recorded_us);
CREATE INDEX ge_fact_expired IF NOT EXISTS FOR ()-[f:GE_FACT]-() ON (f.space_key, f.expired_us)

// name: create_vector_index
// Only the chunks of large spaces carry such a label.
CREATE VECTOR INDEX @index IF NOT EXISTS FOR (c:@label) ON c.embedding
OPTIONS {indexConfig: {
  `vector.dimensions`: @dimensions,
  `vector.similarity_function`: 'cosine',
  `vector.quantization.enabled`: false
}}

// name: unready_indexes
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'ge_' AND state <> 'ONLINE' RETURN name

// name: await_indexes
UNWIND $names AS name
CALL db.awaitIndex(name, 300)

// name: server_version
CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]

// name: format
MATCH (n:GeFormat) RETURN n.version

// name: set_format
MERGE (n:GeFormat {key: 'graphengine'}) ON CREATE SET n.version = $version
