// An exercise: each answer is checked against the teacher's.
sig Student { takes: set Course, passed: set Course }
sig Course { needs: set Course, seats: one Int }

// A student has passed all that their courses need, directly or not.
pred prepared {
  all s: Student | s.takes.^needs in s.passed
}

// No course has more students than seats.
pred fits[c: Course] {
  #takes.c <= c.seats
}

// Nobody takes a course again, and no course needs itself.
pred sensible {
  no takes & passed
  all c: Course | c not in c.^needs
}

// darn: oracle
pred preparedByTeacher { no s: Student, c: s.takes | some c.^needs - s.passed }

// darn: oracle
pred fitsByTeacher[c: Course] { not #{ s: Student | c in s.takes } > c.seats }

// darn: oracle
pred sensibleByTeacher { (all s: Student | disj[s.takes, s.passed]) and no iden & ^needs }

check first { prepared iff preparedByTeacher }
check second { all c: Course | fits[c] iff fitsByTeacher[c] }
check third { sensible iff sensibleByTeacher }
