-- A session in Neovim. What it sees goes to standard output, as one line of JSON.
local seen = {}

local function await(what, condition)
  assert(vim.wait(100000, condition, 10), 'gave up waiting for ' .. what)
end

local function await_status(pattern)
  await(pattern, function()
    return require('darn').status():match(pattern) ~= nil
  end)
end

local function session()
  vim.fn.inputlist = function(lines) -- where Neovim asks its user to choose
    seen.question = seen.question or table.concat(lines, '\n')
    return 1
  end
  vim.ui.select = function(items, options, choose)
    seen.question = seen.question or options.prompt
    choose(items[1], 1)
  end
  require('darn').setup()
  vim.cmd('edit src/range.js')
  await_status('8 passed')

  vim.cmd('%substitute/value <= end/value < end/')
  vim.cmd('Darn check')
  await_status('fix.*unsaved')
  vim.cmd('write')
  await_status('1 failed, %d+ fixe?s?$')
  local diagnostic = vim.diagnostic.get(0)[1]
  seen.diagnostic = { diagnostic.lnum, diagnostic.message }
  await('a lens', function()
    return vim.lsp.codelens.get(vim.api.nvim_get_current_buf())[1] ~= nil
  end)

  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.lsp.buf.code_action()
  await('the edit', function()
    return vim.bo.modified
  end)
  vim.cmd('write')
  await_status('8 passed')
  seen.left = #vim.diagnostic.get()
  vim.cmd('enew')
  seen.outside = require('darn').status()
end

local _, problem = xpcall(session, debug.traceback)
seen.problem = problem
io.stdout:write('\n', vim.fn.json_encode(seen), '\n')
vim.cmd('qall!')
