" darn for Vim 9: the status line and the quickfix list.
if exists('g:loaded_darn') || v:version < 900 || !has('channel')
  finish
endif
let g:loaded_darn = 1

command DarnList call darn#List()
command -nargs=? DarnApply call darn#Apply(<q-args>)

call timer_start(get(g:, 'darn_interval', 250), {_ -> darn#Poll()}, {'repeat': -1})
