"""The language of workflow and machine files: parsing, checks, expressions and templates."""
