-- A step may not call a URL that belongs to a machine's effect. If a machine no longer loads, this
-- says whether it could own any URL. Machines stored before this column are assumed to.
ALTER TABLE machine ADD COLUMN may_have_effects BOOLEAN NOT NULL DEFAULT TRUE;
