-- Format version 1.
--
-- A row's `number` is its space's number shifted left by 36 bits, plus a serial that the space
-- never reuses. So a space's rows lie together, and "what is new" is a range of keys.
-- Times are microseconds since 1970; an open bound and "not expired" are -2^62 or 2^62. A time that
-- keeps its offset is also stored as ISO 8601. `band` is explained in bands.py.

CREATE TABLE spaces (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    last_time INTEGER,
    serial INTEGER NOT NULL DEFAULT 0,
    -- Rises when chunks or vectors are deleted, so that each process drops them from its cache.
    erasures INTEGER NOT NULL DEFAULT 0,
    -- Rises when a cache cannot be patched, and must be loaded again.
    generation INTEGER NOT NULL DEFAULT 0,
    -- When a worker last leased from it.
    turn INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE settings (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    recorded INTEGER NOT NULL,
    document TEXT NOT NULL
);
CREATE UNIQUE INDEX settings_key ON settings (space, recorded);

CREATE TABLE tombstones (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    id_hash TEXT NOT NULL
);
CREATE UNIQUE INDEX tombstones_key ON tombstones (space, id_hash);

CREATE TABLE episodes (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    at_iso TEXT NOT NULL,
    speaker TEXT NOT NULL,
    speaker_id TEXT,
    role TEXT NOT NULL,
    thread TEXT,
    seq INTEGER NOT NULL,
    source TEXT,
    recorded INTEGER NOT NULL,
    -- A hash of each key and value of the metadata that a filter can match.
    tags TEXT NOT NULL,
    metadata TEXT,
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX episodes_key ON episodes (space, id);
CREATE INDEX episodes_in_order ON episodes (space, at, seq, id, recorded);
CREATE INDEX episodes_by_thread ON episodes (space, thread, at, seq, id, recorded, kind);
CREATE INDEX episodes_by_seq ON episodes (space, thread, seq);
CREATE INDEX episodes_by_source ON episodes (space, source) WHERE source IS NOT NULL;

-- Derived from the "text" episodes. `recorded` is that of the speaker's first.
CREATE TABLE speakers (
    space INTEGER NOT NULL,
    name TEXT NOT NULL,
    has_key INTEGER NOT NULL,
    key TEXT NOT NULL,
    role TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    PRIMARY KEY (space, name, has_key, key, role)
) WITHOUT ROWID;

CREATE TABLE chunks (
    number INTEGER PRIMARY KEY,
    episode INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    length INTEGER NOT NULL,
    terms TEXT NOT NULL
);
CREATE UNIQUE INDEX chunks_key ON chunks (episode, start);

-- Its tokens are hashes of space and term, so that no space reads another's postings.
CREATE VIRTUAL TABLE chunk_index USING fts5 (tokens, content='', columnsize=0, tokenize='ascii');
CREATE VIRTUAL TABLE postings USING fts5vocab (chunk_index, instance);

CREATE TABLE vectors (
    number INTEGER PRIMARY KEY,
    chunk INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE UNIQUE INDEX vectors_key ON vectors (chunk);

-- A job has its episode's number and system time.
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    recorded INTEGER NOT NULL,
    episode_id TEXT NOT NULL,
    again INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    cause TEXT,
    due INTEGER NOT NULL,
    due_iso TEXT,
    worker TEXT,
    leased_until INTEGER
);
CREATE INDEX jobs_in_order ON jobs (failed, space, recorded);
CREATE INDEX jobs_leased ON jobs (space, leased_until, worker) WHERE worker IS NOT NULL;

-- `subject` and `object` are mention ids. `subject_value` is the mention opposite the subject, or ''
-- if the claim bears on the whole slot; `object_value` likewise.
CREATE TABLE claims (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    id TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    episode_id TEXT NOT NULL,
    relation TEXT NOT NULL,
    subject TEXT,
    object TEXT,
    subject_value TEXT NOT NULL,
    object_value TEXT NOT NULL,
    band INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX claims_key ON claims (space, id, recorded);
CREATE INDEX claims_by_episode ON claims (space, episode_id);
CREATE INDEX claims_by_relation ON claims (space, relation);
CREATE INDEX claims_by_subject_start ON claims (space, subject, relation, band, start, stop);
CREATE INDEX claims_by_subject_stop ON claims (space, subject, expired, relation, stop);
CREATE INDEX claims_by_subject_value ON claims (space, subject, relation, expired, subject_value);
CREATE INDEX claims_by_object_start ON claims (space, object, relation, band, start, stop);
CREATE INDEX claims_by_object_stop ON claims (space, object, expired, relation, stop);
CREATE INDEX claims_by_object_value ON claims (space, object, relation, expired, object_value);

CREATE TABLE reliances (
    claim INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    space INTEGER NOT NULL,
    episode_id TEXT NOT NULL,
    PRIMARY KEY (claim, episode_id)
) WITHOUT ROWID;
CREATE INDEX reliances_by_episode ON reliances (space, episode_id);

CREATE TABLE links (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    mention_id TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    entity_id TEXT NOT NULL,
    entity_name TEXT NOT NULL,
    entity_type TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX links_key ON links (space, mention_id, recorded);
CREATE INDEX links_by_entity ON links (space, entity_id);

CREATE TABLE link_keys (
    link INTEGER NOT NULL REFERENCES links ON DELETE CASCADE,
    space INTEGER NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (link, key)
) WITHOUT ROWID;
CREATE INDEX link_keys_by_key ON link_keys (space, key);

-- `start` and `stop` are `valid_at` and `invalid_at`.
CREATE TABLE facts (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    id TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    band INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    subject_id TEXT NOT NULL,
    object_id TEXT NOT NULL,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    valid_at TEXT,
    valid_at_precision TEXT,
    valid_at_stated INTEGER NOT NULL,
    invalid_at TEXT,
    invalid_at_precision TEXT,
    invalid_at_stated INTEGER NOT NULL,
    is_event INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX facts_key ON facts (space, id, recorded);
CREATE INDEX facts_by_recorded ON facts (space, recorded);
CREATE INDEX facts_by_expired ON facts (space, expired) WHERE band = -1;
CREATE INDEX facts_by_time ON facts (space, band, start, stop);
CREATE INDEX facts_by_relation ON facts (space, relation, band, start, stop);
CREATE INDEX facts_by_subject
    ON facts (space, subject_id, band, start, subject, relation, object, stop);
CREATE INDEX facts_by_subject_relation ON facts (space, subject_id, relation, band, start, stop);
CREATE INDEX facts_by_object
    ON facts (space, object_id, band, start, subject, relation, object, stop);
CREATE INDEX facts_by_object_relation ON facts (space, object_id, relation, band, start, stop);

CREATE TABLE evidence (
    number INTEGER PRIMARY KEY,
    space INTEGER NOT NULL,
    fact_id TEXT NOT NULL,
    claim_id TEXT NOT NULL,
    role TEXT NOT NULL,
    recorded INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    episode_id TEXT NOT NULL
);
CREATE UNIQUE INDEX evidence_key ON evidence (space, fact_id, role, claim_id, recorded);
CREATE INDEX evidence_by_episode ON evidence (space, episode_id);
