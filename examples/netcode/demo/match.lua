--- Runs a server and its bots as two processes, and prints what they report.
local Game = require("examples.netcode.game")
local Options = require("examples.netcode.demo.options")
local Pace = require("examples.netcode.demo.pace")

---@param lua string
---@param arguments string
---@return file*
local function start(lua, arguments)
  return assert(io.popen(('%s "%s" %s'):format(lua, arg[0], arguments)))
end

--- The number that ends a process's next line.
---@param process file*
---@param name string
---@return integer
local function readPort(process, name)
  local line = process:read("*l") or ""
  return tonumber(line:match("%d+$") or "", 10) or error(name .. " did not start", 0)
end

--- Waits for a process to end.
---@param process file*
---@return string output
local function readAll(process)
  local output = process:read("*a")
  process:close()
  return output
end

--- Prints a process's report. LuaJIT hides the exit status, so the last line tells whether all went well.
---@param process file*
---@return boolean finished
local function relay(process)
  local report = readAll(process)
  io.write(report)
  return report:find("KB a second[^\n]*\n$") ~= nil
end

---@param options netcode.Options
return function(options)
  -- A command may have to build the library first, and a server that goes by the clock would not wait for that.
  local trial = start(options.bots_lua, "--help")
  if readAll(trial) == "" then
    error("the bots did not start", 0)
  end

  local pace = options.real_time and "--seconds %d" or "--turns"
  local server = start(options.server_lua, "serve --port 0 " .. pace:format(options.seconds + 1))
  local arguments = ("bots --port %d %s"):format(readPort(server, "the server"), pace:format(options.seconds))
  for _, name in ipairs(Options.OF_BOTS) do
    arguments = ("%s --%s %s"):format(arguments, name, options[name])
  end
  local serverTurns = not options.real_time and Pace.lead(readPort(server, "the server"))
  local bots = start(options.bots_lua, arguments)

  if serverTurns then
    local botTurns = Pace.lead(readPort(bots, "the bots"))
    for _ = 1, options.seconds * Game.TICK_RATE do
      if not (serverTurns.takeTurn() and botTurns.takeTurn()) then
        break
      end
    end
    botTurns.dismiss()
  end
  local botsFinished = relay(bots)
  if serverTurns then
    serverTurns.takeTurn() -- To hear their goodbyes.
    serverTurns.dismiss()
  end
  if not (relay(server) and botsFinished) then
    error("the match did not run to its end", 0)
  end
end
