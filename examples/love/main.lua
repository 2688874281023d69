--- A small 3D game for LÖVE 11.4. Run it with `./dev love`; docs/love.md explains it.

-- A library cannot load from inside a .love archive, so also look for characterController/native.so beside it.
local extension = love.system.getOS() == "Windows" and "dll" or "so"
package.cpath = ("%s;%s/?.%s"):format(package.cpath, love.filesystem.getSourceBaseDirectory(), extension)

local Level = require("level")
local Scene = require("scene")
local cc = require("characterController")
local wiring = require("wiring")

local TUNING = "tuning.lua"
local HELP = "WASD move   Space jump   Shift run   C crouch   Q dash   Wheel zoom   R restart\n"
  .. "Click to look with the mouse, Esc to let go or quit. A gamepad works too."

local sim, hero, mapper, rig, scene, view
local notice = ""

---@param event { message: string }
local function show(event)
  notice = event.message
  print(notice)
end

--- Watches need a path on disk, which a file inside a .love archive lacks.
local function applyTuning()
  local path = love.filesystem.getRealDirectory(TUNING) .. "/" .. TUNING
  local file = io.open(path)
  if file then
    file:close()
    hero:watchTuning(path)
    notice = "Save " .. TUNING .. " to change the feel."
  else
    local tuning = assert(cc.Tuning.parse(love.filesystem.read(TUNING), TUNING, { sim = sim }))
    assert(hero:setTuningLayer("file", tuning))
  end
  sim:on("reloaded", function()
    show({ message = "Reloaded " .. TUNING })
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
  applyTuning()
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
