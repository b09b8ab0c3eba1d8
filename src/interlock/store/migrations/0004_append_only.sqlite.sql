CREATE TRIGGER entity_event_no_update BEFORE UPDATE ON entity_event
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;

CREATE TRIGGER entity_event_no_delete BEFORE DELETE ON entity_event
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;

-- INSERT OR REPLACE removes the old row without firing the delete trigger.
CREATE TRIGGER entity_event_no_replace BEFORE INSERT ON entity_event
WHEN EXISTS (
    SELECT 1 FROM entity_event
    WHERE community = NEW.community AND machine = NEW.machine
        AND entity = NEW.entity AND seq = NEW.seq
)
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;

CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;

CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;
