"""From a walk to its leading eigenpairs. `interface` says what any solver must offer."""
