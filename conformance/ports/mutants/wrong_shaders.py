"""Mistakes that people make in shaders, as changes to reference_shaders/."""

from mutant import Mutant

MUTANTS: list[Mutant] = []
