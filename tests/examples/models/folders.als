// A file system, with assertions and no reference to compare with.
abstract sig Entry {}
sig File extends Entry {}
sig Folder extends Entry { holds: set Entry }
one sig Root extends Folder {}

fact tree {
  no holds.Root
  all e: Entry - Root | one holds.e // each has a parent
  all f: Folder | f not in f.^holds
}

fun below[f: Folder]: set Entry { f.^holds }

check connected { Entry - Root = below[Root] } for 4
check unshared { all disj a, b: Folder | no a.holds & b.holds } for 4
run deep { some File & Root.holds.holds } for 4
