-- `origin` was "PROJECT/FILE". `ltrim` strips all but "/" from its front.
ALTER TABLE workflow RENAME COLUMN origin TO project;
ALTER TABLE workflow ADD COLUMN file TEXT;
UPDATE workflow SET file = substr(ltrim(project, replace(project, '/', '')), 2);
UPDATE workflow SET project = substr(project, 1, length(project) - length(file) - 1);
