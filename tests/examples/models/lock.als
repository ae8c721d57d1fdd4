// Processes that share a lock, over time.
sig Process {}
var sig Inside in Process {}

pred enter[p: Process] {
  no Inside
  Inside' = Inside + p
}

pred leave[p: Process] {
  p in Inside
  Inside' = Inside - p
}

fact behaviour {
  no Inside
  always some p: Process | enter[p] or leave[p]
}

check exclusive { always lone Inside } for 2 but 4 steps
run used { eventually some Inside } for 2 but 4 steps
