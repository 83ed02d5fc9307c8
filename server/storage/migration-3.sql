-- From format 2 to format 3. No table changes: records gain fields that have defaults, for players who drop
-- in, idle, present or have grace. The number keeps an older release from opening them and dropping those.

PRAGMA user_version = 3;
