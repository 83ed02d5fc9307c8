"""What an author hands in is found, unpacked, loaded and confined here.

For a contest, `hand_ins` lists a class, `copies` gives each entry a private copy, and `confinement` keeps its
process inside that copy. `loading` and `isolation` run a trusted strategy in the command's own process.
"""
