--- What a game of one's own and a game on a server have in common. The loop, the commands and the screen work on this.
local cc = require("characterController")
local Debug = require("characterController.debug")
local Cameras = require("game.cameras")
local Cast = require("game.cast")
local Journal = require("game.journal")

---@class playground.Play
---@field world World
---@field sim Simulation
---@field hero Character
---@field course Site|playground.Level|playground.Arena
---@field mapper InputMapper
---@field cameras playground.Cameras
---@field cast playground.Cast
---@field clock { seconds: number } The simulated seconds so far.
---@field journal playground.Journal
---@field drawer DebugDrawer? The debug lines, while they are on.
---@field isOnline boolean Whether a server runs the game.
---@field showPanel boolean
---@field showHelp boolean
---@field mouseCaptured boolean
---@field wantsScreenshot boolean?
---@field over boolean
---@field update fun(self: playground.Play, seconds: number) Plays a frame.
local Play = {}
Play.__index = Play

--- A kind of game, which has the methods below.
---@return table class
function Play.newKind()
  local kind = setmetatable({}, Play)
  kind.__index = kind
  return kind
end

---@param kind table From `newKind`.
---@param hero Character
---@param course Site|playground.Level|playground.Arena
---@param options playground.Options
---@return table game
function Play.new(kind, hero, course, options)
  return setmetatable({
    world = hero.sim.world,
    sim = hero.sim,
    hero = hero,
    course = course,
    mapper = cc.Input.new({ character = hero, stickLook = "frame" }),
    cameras = Cameras.new(hero, course, options),
    cast = Cast.new(hero.sim),
    journal = Journal.new(hero, options.log),
    isOnline = options.join ~= nil,
    showPanel = not options.no_panel,
    showHelp = false,
    mouseCaptured = false,
    over = false,
  }, kind)
end

function Play:toggleDebug()
  if self.drawer then
    self.drawer:close()
  end
  self.drawer = not self.drawer and Debug.new(self.hero) or nil
end

return Play
