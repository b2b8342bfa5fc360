-- The game's history. Rows are only ever added.
CREATE TABLE log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,       -- 0 for what all runs share: the set-up, and which run is on
    kind TEXT NOT NULL,
    stored_at INTEGER NOT NULL, -- Unix seconds by HQ's clock
    box INTEGER,                -- with seq, names a box's record
    seq INTEGER,
    key TEXT UNIQUE,            -- chosen by the sender of a request, so that a repeat does nothing
    body BLOB NOT NULL          -- a record as the journal encodes it; anything else as JSON
);
CREATE UNIQUE INDEX one_copy_of_a_record ON log (box, seq) WHERE box IS NOT NULL;

-- Every report heard, so that a recording of one cannot make a silent box look alive.
CREATE TABLE packets (
    box INTEGER NOT NULL,
    packet_id INTEGER NOT NULL,
    PRIMARY KEY (box, packet_id)
) WITHOUT ROWID;

-- The link's bookkeeping, which is no part of the history: last contacts and counters.
CREATE TABLE memory (
    run INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, name)
) WITHOUT ROWID;
