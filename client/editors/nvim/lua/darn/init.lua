--- darn for Neovim 0.7 and later: attaches `darn lsp` to the files that you open.
local M = {}

---@class darn.Status The parameters of the notification darn/status.
---@field uri string
---@field summary string
---@field watched boolean
---@field unsaved boolean

---@type table<string, darn.Status> by the workspace's root
local statuses = {}

---@type integer?
local client_id

local COMMANDS = {
  accept = 'darn.accept',
  apply = 'darn.apply',
  check = 'darn.checkFile',
  checkall = 'darn.checkAll',
  pause = 'darn.pause',
  rerun = 'darn.rerun',
  resume = 'darn.resume',
  undo = 'darn.undo',
  unwatch = 'darn.unwatch',
  watch = 'darn.watch',
}

---@param status darn.Status
local function on_status(_, status)
  statuses[vim.uri_to_fname(status.uri)] = status
  vim.cmd('redrawstatus! | silent! checktime') -- The daemon may have written a test.
  vim.api.nvim_exec_autocmds('User', { pattern = 'DarnStatus', modeline = false })
end

--- Neovim 0.12 has a handler for this, but ignores the request once a buffer has been edited.
local function refresh_lenses()
  if client_id and vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(false, { client_id = client_id })
    vim.lsp.codelens.enable(true, { client_id = client_id })
  elseif client_id and vim.lsp.buf_is_attached(0, client_id) then
    vim.lsp.codelens.refresh({ bufnr = 0 })
  end
  return vim.NIL
end

---@param options table
---@return table
local function configure(options)
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.workspace.codeLens = { refreshSupport = options.lenses }
  return {
    name = 'darn',
    cmd = { options.program, 'lsp' },
    root_dir = vim.fn.getcwd(),
    capabilities = capabilities,
    init_options = vim.tbl_extend('force', options.settings, { status = true }),
    handlers = {
      ['darn/status'] = on_status,
      ['workspace/codeLens/refresh'] = refresh_lenses,
    },
    on_attach = function(_, buffer)
      if options.lenses and vim.lsp.codelens.enable then
        vim.lsp.codelens.enable(true, { bufnr = buffer })
      elseif options.lenses then
        refresh_lenses()
      end
    end,
    on_exit = function()
      client_id, statuses = nil, {}
    end,
  }
end

--- One server answers for every buffer, and itself finds the project that each is in.
---@param buffer integer
---@param options table
local function attach(buffer, options)
  if vim.bo[buffer].buftype ~= '' or vim.api.nvim_buf_get_name(buffer):sub(1, 1) ~= '/' then
    return
  end
  client_id = client_id or (vim.lsp.start or vim.lsp.start_client)(configure(options))
  if client_id then
    vim.lsp.buf_attach_client(buffer, client_id)
  end
end

---@param name string
local function execute(name)
  if not (COMMANDS[name] and client_id) then
    local problem = client_id and 'there is no command ' .. name or 'open a file of a project first'
    return vim.notify('darn: ' .. problem, vim.log.levels.ERROR)
  end
  local params = { command = COMMANDS[name], arguments = { vim.uri_from_bufnr(0) } }
  local client = vim.lsp.get_client_by_id(client_id)
  if vim.fn.has('nvim-0.11') == 1 then
    client:request('workspace/executeCommand', params, function() end)
  else
    client.request('workspace/executeCommand', params, function() end)
  end
end

---@param typed string
---@return string[]
local function complete(typed)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(COMMANDS))
  table.sort(names)
  return names
end

--- For the status line: "darn: 1 failed, 2 fixes", or nothing outside a watched folder.
---@return string
function M.status()
  local file, nearest = vim.api.nvim_buf_get_name(0), ''
  for root, status in pairs(statuses) do
    if status.watched and vim.startswith(file, root .. '/') and #root > #nearest then
      nearest = root
    end
  end
  local status = statuses[nearest]
  return status and 'darn: ' .. status.summary .. (status.unsaved and ' (unsaved)' or '') or ''
end

---@param options? {program?: string, lenses?: boolean, settings?: table<string, boolean>}
function M.setup(options)
  options = vim.tbl_extend('keep', options or {}, { program = 'darn', lenses = true, settings = {} })
  if vim.fn.executable(options.program) == 0 then
    return vim.notify('darn: cannot run ' .. options.program .. '; install it, or set `program`')
  end
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
    group = vim.api.nvim_create_augroup('darn', {}),
    callback = function(event)
      attach(event.buf, options)
    end,
  })
  vim.api.nvim_create_user_command('Darn', function(command)
    execute(command.args)
  end, { nargs = 1, complete = complete, desc = 'Send darn a command' })
  if vim.v.vim_did_enter == 1 then
    attach(vim.api.nvim_get_current_buf(), options)
  end
end

return M
