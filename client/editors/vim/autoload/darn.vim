vim9script
# A poller, and the model for others. It keeps one connection, asks the cheap question `glance` on a
# timer, and asks for the whole report only when the answer has changed. It never blocks, and never
# has two glances unanswered. proto/socket.md specifies the messages.

const PROTOCOL = 1

var link: channel
var last_id = 0
var awaited: dict<func(dict<any>)> = {}
var glancing = false

var workspace: dict<any> = {} # around the current file; empty if none is watched
var items: list<dict<any>> = []
var list_id = 0

def SocketPath(): string
  if $XDG_RUNTIME_DIR =~ '^/'
    return $XDG_RUNTIME_DIR .. '/darn/socket'
  endif
  return ($XDG_STATE_HOME =~ '^/' ? $XDG_STATE_HOME : $HOME .. '/.local/state') .. '/darn/run/socket'
enddef

def OnLine(_: channel, line: string)
  const reply: dict<any> = json_decode(line)
  if has_key(awaited, string(reply.id))
    remove(awaited, string(reply.id))(reply)
  endif
enddef

def Call(method: string, params: dict<any>, Answered: func(dict<any>))
  last_id += 1
  awaited[last_id] = Answered
  ch_sendraw(link, json_encode({jsonrpc: '2.0', id: last_id, method: method, params: params}) .. "\n")
enddef

def Connect(): bool
  if ch_status(link) == 'open'
    return true
  endif
  awaited = {}
  glancing = false
  if getftype(SocketPath()) == 'socket'
    silent! link = ch_open('unix:' .. SocketPath(), {mode: 'nl', callback: OnLine})
  endif
  if ch_status(link) != 'open'
    return false
  endif
  Call('hello', {protocol: PROTOCOL}, (_) => {
  })
  return true
enddef

def Item(root: string, item: dict<any>, kind: string, text: string): dict<any>
  const name = type(item.file) == v:t_string ? root .. '/' .. item.file : ''
  return {filename: name, lnum: item.line, col: item.column, type: kind, text: text}
enddef

def Show(report: dict<any>)
  items = []
  for fix in get(report, 'fixes', [])
    add(items, Item(report.root, fix, 'W', $'{fix.confidence} fix {fix.id}: {fix.description}'))
  endfor
  for test in get(report, 'failures', [])
    add(items, Item(report.root, test, 'E', $"failed: {test.test}\n{test.message}"))
  endfor
  for problem in get(report, 'problems', [])
    add(items, Item(report.root, problem, 'E', problem.message))
  endfor
  for change in get(report, 'changes', [])
    if change.verdict == 'changed' && type(change.restores) == v:t_none
      const witness = change.witness
      add(items, Item(report.root, change, 'I',
        $"behaviour changed: {witness.call}\nbefore: {witness.before}\nnow: {witness.after}"))
    endif
  endfor
  if list_id != 0
    setqflist([], 'r', {id: list_id, items: items})
  endif
  redrawstatus!
  if exists('#User#DarnStatus')
    doautocmd <nomodeline> User DarnStatus
  endif
enddef

def OnGlance(reply: dict<any>)
  glancing = false
  if get(reply, 'result', {}) == workspace
    return
  endif
  workspace = get(reply, 'result', {})
  if empty(workspace)
    Show({})
  else
    Call('status', {dir: workspace.root}, (status) => Show(get(status, 'result', {})))
  endif
enddef

export def Poll()
  if !Connect()
    OnGlance({})
  elseif !glancing
    glancing = true
    # In the quickfix window and the like, it stays with the workspace that it had.
    const dir = &buftype == '' ? resolve(expand('%:p:h')) : get(workspace, 'root', getcwd())
    Call('glance', {dir: dir}, OnGlance)
  endif
enddef

# For the status line, as %{darn#Status()}. It holds only fixed words and counts.
export def Status(): string
  if empty(workspace)
    return ''
  elseif workspace.paused
    return 'darn: paused'
  elseif workspace.phase == 'testing'
    return 'darn: testing'
  endif
  var parts = [workspace.state == 'red' ? $'{workspace.failed} failed' : workspace.state]
  if workspace.fixes > 0
    add(parts, workspace.fixes == 1 ? '1 fix' : $'{workspace.fixes} fixes')
  elseif workspace.busy && workspace.state == 'red'
    add(parts, 'searching')
  endif
  if get(workspace, 'changed', 0) > 0
    add(parts, $'{workspace.changed} changed')
  endif
  return 'darn: ' .. join(parts, ', ')
enddef

# Opens a quickfix list of the fixes and failures, which then keeps itself up to date.
export def List()
  setqflist([], ' ', {title: 'darn', items: items})
  list_id = getqflist({id: 0}).id
  copen
enddef

def OnApplied(reply: dict<any>)
  checktime
  echomsg 'darn:' has_key(reply, 'error') ? reply.error.message : reply.result.fix.description
enddef

# Writes a fix, by default the best, and loads the files that it changed.
export def Apply(id: string)
  if empty(workspace)
    echomsg 'darn: this folder is not watched; run `darn watch` in it'
  elseif !empty(filter(getbufinfo({bufmodified: 1}),
      (_, buffer) => stridx(resolve(buffer.name), workspace.root .. '/') == 0))
    echomsg 'darn: fixes are for the files as they are saved; write yours first'
  else
    Call('apply', {dir: workspace.root, id: id == '' ? null : id}, OnApplied)
  endif
enddef
