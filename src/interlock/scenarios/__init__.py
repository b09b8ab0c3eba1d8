"""`*.test.yaml`: scenarios that drive the real engine on a virtual clock, with no network."""
