"""What starts runs. Each trigger builds an `Occurrence` and hands it to `admission.admit`."""
