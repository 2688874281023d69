--- A server and its clients over UDP: ./dev lua examples/netcode/main.lua --help
local folder = arg[0]:match("^(.*)[/\\]") or "."
package.path = folder .. "/../../?.lua;" .. package.path

local Bot = require("examples.netcode.demo.bot")
local Client = require("examples.netcode.client")
local Link = require("examples.netcode.link")
local Options = require("examples.netcode.demo.options")
local Pace = require("examples.netcode.demo.pace")
local Report = require("examples.netcode.demo.report")
local Server = require("examples.netcode.server")
local Udp = require("examples.netcode.udp")
local runMatch = require("examples.netcode.demo.match")

---@param options netcode.Options
local function frames(options)
  io.stdout:flush()
  return options.turns and Pace.inTurns() or Pace.realTime(options.seconds)
end

---@param options netcode.Options
local function serve(options)
  local socket = Udp.listen(options.port)
  local server, owed = Server.new(socket, options.capacity), 0
  print(("listening on %s:%d"):format(Udp.HOST, socket.port))
  for seconds in frames(options) do
    owed = math.min(owed + seconds, server.sim.maxFrame)
    while owed >= server.sim.dt do
      server:tick()
      owed = owed - server.sim.dt
    end
  end
  server:close()
  Report.server(server)
end

--- Each bot has a socket, a link and a simulation of its own.
---@param options netcode.Options
local function playBots(options)
  local bots = {}
  for index = 1, options.count do
    local seed = options.seed * 1000 + index
    local link = Link.new(Udp.connect(options.port), {
      latency = options.latency / 1000,
      jitter = options.jitter / 1000,
      loss = options.loss / 100,
      seed = seed,
    })
    bots[index] = Bot.new(Client.new(link), options.style, seed + 500)
  end
  for seconds in frames(options) do
    local anyLeft = false
    for _, bot in ipairs(bots) do
      local client = bot.client
      client.showsOthers = (client.slot or 0) <= options.seeing
      bot:update(seconds)
      anyLeft = anyLeft or client.status ~= "ended"
    end
    if not anyLeft then
      break
    end
  end
  Report.bots(bots)
  for _, bot in ipairs(bots) do
    bot.client:leave()
  end
end

local options = Options.parse(arg)
local finished, problem = pcall(({ serve = serve, bots = playBots, match = runMatch })[options.command], options)
if not finished then
  io.stderr:write(tostring(problem), "\n")
  os.exit(1)
end
