--- The game as a client of examples/netcode, which does all the sending, predicting and correcting.
local Client = require("examples.netcode.client")
local Link = require("examples.netcode.link")
local Aim = require("online.aim")
local Arena = require("online.arena")
local Files = require("game.files")
local Meter = require("online.meter")
local Play = require("game.play")

---@class playground.Online: playground.Play
---@field client netcode.Client
---@field address string The server's.
---@field course playground.Arena
---@field files playground.Files
---@field meter playground.Meter
---@field aim playground.Aim
local Online = Play.newKind()

---@param port integer
---@return string
function Online.addressOf(port)
  return "127.0.0.1:" .. port
end

--- Starts to join. Nothing else in the playground needs LuaSocket, so it is loaded here.
---@param options playground.Options
---@return netcode.Client
function Online.connect(options)
  local socket = require("examples.netcode.udp").connect(options.join)
  local latency, jitter, loss = options.latency or 0, options.jitter or 0, options.loss or 0
  return Client.new(Link.new(socket, { latency = latency / 1000, jitter = jitter / 1000, loss = loss / 100 }))
end

---@param client netcode.Client One that is playing.
---@param options playground.Options
---@return playground.Online
function Online.new(client, options)
  local game = Play.new(Online, client.hero, Arena.new(client), options) --[[@as playground.Online]]
  game.client, game.address, game.clock = client, Online.addressOf(options.join), { seconds = 0 }
  game.meter, game.aim = Meter.new(client), Aim.new(client, game.journal)
  game.files = Files.new(game, { controls = options.controls })
  game.journal:note("joined as " .. game.hero.id)
  for name, verb in pairs({ spawned = " joined", despawned = " left" }) do
    game.sim:on(name, function(event)
      game.journal:note(event.character.id .. verb)
    end)
  end
  if options.debug then
    game:toggleDebug()
  end
  return game
end

--- Once the server has gone, the last moment stays on the screen.
---@param seconds number The frame's.
function Online:update(seconds)
  local client = self.client
  self.files:retry()
  self.journal:update(seconds)
  client:update(seconds)
  if client.status == "ended" then
    return self.journal:refuse("server", ("The game on %s has ended: %s."):format(self.address, client.reason))
  end
  self.clock.seconds = self.clock.seconds + seconds
  self.cast:update(seconds)
  self.meter:update(seconds)
  self.aim:update()
end

return Online
