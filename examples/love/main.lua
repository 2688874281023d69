--- A small 3D game for LÖVE 11.4. Run it with `./dev love`; docs/love.md explains it.

local Level = require("level")
local Scene = require("scene")
local cc = require("characterController")
local wiring = require("wiring")

local TUNING, YARD = "tuning.lua", "yard.obj"
local HELP = "WASD move   Space jump   Shift run   C crouch   Q dash   Wheel zoom   R restart\n"
  .. "Click to look with the mouse, Esc to let go or quit. A gamepad works too."

local sim, hero, mapper, rig, scene, view
local notice = ("Save %s to change the feel, or %s to change the level."):format(TUNING, YARD)

---@param event { message: string }
local function show(event)
  notice = event.message
  print(notice)
end

local function watchFiles()
  cc.Files.setReader(love.filesystem) -- Paths now start in the game, be it a folder or a .love file.
  hero:watchTuning(TUNING)
  local yard = sim:watchLevel(YARD).level
  scene:setLevel(yard)
  sim:on("reloaded", function(event)
    if event.path == YARD then
      scene:setLevel(yard)
    end
    show({ message = "Reloaded " .. event.path })
  end)
  sim:on("reloadFailed", show)
  sim:on("warning", show)
end

local function restart()
  hero:teleport(Level.START)
  hero.input:setLook(0, -15)
end

local function onPressed(event)
  if event.action == "restart" then
    restart()
  elseif event.action == "capture" then
    love.mouse.setRelativeMode(true)
  elseif event.action == "leave" and love.mouse.getRelativeMode() then
    love.mouse.setRelativeMode(false)
  elseif event.action == "leave" then
    love.event.quit()
  end
end

--- The default map moves the hero; the game adds its own actions to it.
local function connectInput()
  mapper = cc.Input.new({ character = hero, stickLook = "frame" })
  mapper:addMap({
    name = "game",
    actions = {
      restart = { "key:r", "pad:back" },
      capture = { "mouse:left" },
      leave = { "key:escape" },
      zoom = { type = "delta", { control = "mouse:wheel", scale = 0.5 } },
    },
  })
  mapper:on("pressed", onPressed)
  for name, callback in pairs(wiring(mapper)) do
    love[name] = callback
  end
end

function love.load()
  sim = cc.Simulation.new({ world = cc.World.new() })
  scene = Scene.new(sim, Level.build(sim))
  hero = sim:spawn({ id = "hero", position = Level.START })
  rig = cc.Camera.thirdPerson(hero, { distance = 5 })
  watchFiles()
  connectInput()
  restart()
end

function love.update(dt)
  mapper:update(dt)
  sim:advance(dt)
  if hero.position.y < -20 then
    restart()
  end
  local _, wheel = mapper:getDelta("zoom")
  rig:zoom(-wheel)
  view = rig:update(dt)
end

function love.draw()
  scene:draw(view, hero, rig.length > 0.6)
  love.graphics.setColor(0.05, 0.08, 0.15)
  local status = ("%s, %.1f m/s"):format(hero.mode, hero.stats.horizontalSpeed)
  love.graphics.printf(table.concat({ HELP, status, notice }, "\n"), 10, 10, love.graphics.getWidth() - 20)
end
