vim9script
# A session in Vim. What it sees goes to the file $SEEN, as JSON.
var seen: dict<any> = {}

def Await(pattern: string, Ready: func(): bool = () => true)
  for _ in range(10000)
    if darn#Status() =~ pattern && Ready()
      return
    endif
    sleep 10m # Vim runs timers and reads channels only while it waits.
  endfor
  throw $'gave up waiting for {pattern}, at {darn#Status()}'
enddef

def Session()
  g:darn_interval = 10
  runtime plugin/darn.vim
  set autoread
  edit src/range.js
  Await('green')
  execute 'DarnList'
  wincmd p

  :%substitute/value <= end/value < end/
  seen.refusal = trim(execute('DarnApply'))
  write
  Await('1 failed, \d\+ fix', () => len(getqflist()) > 1)
  seen.list = mapnew(getqflist(), (_, item) => [fnamemodify(bufname(item.bufnr), ':.'), item.lnum, item.text])
  execute 'DarnApply'
  Await('green', () => empty(getqflist()))
  checktime
  seen.line = getline(7)

  system('darn stop')
  Await('^$')
  system('darn status')
  Await('green')
enddef

try
  Session()
catch
  seen.problem = $'{v:exception} in {v:throwpoint}'
endtry
writefile([json_encode(seen)], $SEEN)
qall!
