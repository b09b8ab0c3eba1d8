-- Earlier releases recorded this only as a sentence in the step's notes.
ALTER TABLE run_step ADD COLUMN called_effect BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE run_step SET called_effect = TRUE
WHERE action = 'transition' AND notes LIKE '%effect is called%';
