local Playground = require("spec.fixtures.playground")
local Shell = require("spec.fixtures.shell")
local cc = require("characterController")

local start, play = Playground.start, Playground.play

local function fromTower(point)
  return math.sqrt((point.x - 94) ^ 2 + (point.z + 7) ^ 2)
end

--- Plays the tour until it leaves the park, and tells what happened at each station.
local function watchTour(game)
  local hero, at = game.hero, {}
  local function here()
    at[game.tour.station] = at[game.tour.station] or { frames = {}, supports = {}, events = {} }
    return at[game.tour.station]
  end
  for _, name in ipairs({ "jumped", "bounced", "touched", "pounded", "lunged" }) do
    hero:on(name, function(event)
      table.insert(here().events, name .. " " .. (event.id or event.kind))
    end)
  end
  while game.tour.station ~= "lowKerb" or not at.sideScroll do
    play(game, 1)
    local visit, feet, stats = here(), hero.position, hero.stats
    visit.last = { x = feet.x, y = feet.y, z = feet.z, mode = hero.mode, speed = stats.horizontalSpeed }
    visit.last.box, visit.last.velocityX = game.world:getTransform("drumBox1").y, hero.velocity.x
    table.insert(visit.frames, visit.last)
    if hero.support and hero.support ~= visit.supports[#visit.supports] then
      table.insert(visit.supports, hero.support)
    end
  end
  return at
end

--- The least and the greatest of a field over a visit, or over its frames in one mode.
local function range(visit, field, mode)
  local least, most = math.huge, -math.huge
  for _, frame in ipairs(visit.frames) do
    if frame.mode == (mode or frame.mode) then
      least, most = math.min(least, frame[field]), math.max(most, frame[field])
    end
  end
  return { least = least, most = most, span = most - least }
end

local function heard(visit, event)
  return (table.concat(visit.events, ",") .. ","):find(event .. ",", 1, true) ~= nil
end

describe("the playground's park #lua54", function()
  local folder, remove

  Playground.install(setup, teardown)

  setup(function()
    folder, remove = Shell.folder({})
  end)

  teardown(function()
    remove()
  end)

  describe("on the tour", function()
    local game, at, file

    setup(function()
      game, file = start({ station = "wallRun", tour = true }), folder .. "/park.rec"
      local recorder = cc.Recording.record(game.sim)
      at = watchTour(game)
      assert(recorder:stop():withoutUnusedModes(game.sim):save(file))
    end)

    it("cuts from the side-scroller to the next station, and leaves the plane behind", function()
      local wanted = game.course.stations[game.hero:modeData("tour").station].position
      assert.near(0, math.abs(at.lowKerb.last.x - wanted.x) + math.abs(at.lowKerb.last.z - wanted.z), 0.01)
    end)

    it("runs along the wall to the far deck", function()
      assert.is_true(range(at.wallRun, "z", "wallRunning").span > 8)
      assert.are.same({ "lawnNorth", "runRamp", "runStart", "runEnd" }, at.wallRun.supports)
    end)

    it("hangs, shimmies past the block and climbs up", function()
      assert.is_true(range(at.hang, "x", "hanging").span > 2.5)
      assert.are.same({ "lawnNorth", "hangWall" }, at.hang.supports)
    end)

    it("slides down the hill faster than it ran, and under the bar", function()
      assert.is_true(range(at.slide, "speed", "crouchSliding").most > 9)
      assert.is_true(range(at.slide, "z", "crouchSliding").most > 3)
    end)

    it("swings from one deck to the other", function()
      assert.is_true(range(at.swing, "z", "swinging").span > 5)
      assert.are.same({ "lawnNorth", "swingRamp", "swingStart", "swingEnd" }, at.swing.supports)
    end)

    it("grinds round the rail's bend to its end", function()
      assert.is_true(range(at.grind, "x", "grinding").span > 1.5)
      assert.is_true(range(at.grind, "z", "grinding").least < -13)
    end)

    it("flies off the ramp and over the gap with no jump", function()
      assert.are.same({ "lawnNorth", "kicker", "kickerEnd" }, at.rampLaunch.supports)
      assert.is_false(heard(at.rampLaunch, "jumped ground"))
    end)

    it("reaches one tower by the spring and another by the launch pad", function()
      assert.is_true(heard(at.springs, "bounced spring") and heard(at.launch, "touched launchPad"))
      assert.is.near(3, at.springs.last.y, 0.01)
      assert.is.near(2.5, at.launch.last.y, 0.01)
    end)

    it("jumps up through three planks and drops through the top one", function()
      assert.are.same({ "lawnSouth", "plank1", "plank2", "plank3", "plank1" }, at.oneWay.supports)
    end)

    it("is kept on the beam however it walks", function()
      assert.is.near(1.2, at.edgeGuard.last.y, 0.05)
      assert.is_true(at.edgeGuard.last.x > 56)
    end)

    it("comes out of the high doorway at the speed that it ran into the low one", function()
      assert.is.near(2.5, range(at.portal, "y").most, 0.01)
      assert.is.near(7.2, range(at.portal, "velocityX").most, 0.01)
    end)

    it("is thrown by the bumper", function()
      assert.is_true(heard(at.bumper, "touched bumper"))
      assert.is.near(7, range(at.bumper, "speed", "airborne").most, 0.1)
    end)

    it("pounds the drum, which makes the boxes hop", function()
      assert.is_true(heard(at.pound, "pounded drum"))
      assert.is_true(range(at.pound, "box").span > 1)
    end)

    it("rolls under the board", function()
      local rolled = range(at.roll, "z", "rolling")
      assert.is_true(rolled.most > 26 and rolled.least < 24.5)
    end)

    it("lunges at both dummies", function()
      assert.is_true(heard(at.lunge, "lunged dummy1") and heard(at.lunge, "lunged dummy2"))
    end)

    it("keeps to the curve all the way round the tower", function()
      assert.is_true(heard(at.sideScroll, "bounced laneSpring"))
      assert.is_true(range(at.sideScroll, "x").span > 15.5)
      for _, frame in ipairs(at.sideScroll.frames) do
        assert.is.near(8, fromTower(frame), 0.005)
      end
    end)

    it("has the yard's tuning again once it has left", function()
      play(game, 2)
      local tuning = game.hero.tuning
      assert.are.same({ [3] = 0, [4] = "never" }, { tuning.plane, tuning.roll, tuning.rampLaunch, tuning.edgeGuard })
    end)

    it("leaves a recording that replays headless with the setup", function()
      local result =
        Shell.lua("bin/character-controller", ("replay %s --setup examples/playground/setup.lua"):format(file))
      assert.matches("Every tick matches exactly", result.output .. result.errors, 1, true)
    end)

    it("leaves a recording that replays in a new game", function()
      local viewer = start({ replay = file })
      while viewer.deck.player do
        play(viewer, 1)
      end
      assert.are.equal("the replay matched", viewer.journal.entries[1].text)
    end)
  end)

  it("goes the same way again after a rewind across zones, moves and gadgets", function()
    local game = start({ station = "roll", tour = true })
    play(game, 60)
    local snapshot = game.sim:snapshot()
    play(game, 400)
    local first = game.sim:hash()
    assert.is_not_nil(game.hero.tuning.plane)
    game.sim:restore(snapshot)
    play(game, 400)
    assert.are.equal(first, game.sim:hash())
  end)

  for station, frames in pairs({ sideScroll = 200, swing = 180, portal = 80, launch = 100, oneWay = 250 }) do
    it("reruns the path as it was at the station " .. station, function()
      local game = start({ station = station, tour = true })
      play(game, frames)
      game:stopTour()
      game.rerun.idle = 0
      game.rerun:request("nothing")
      play(game, 30)
      assert.is.near(0, game.rerun.comparison.furthest, 1e-6)
    end)
  end

  it("has keys for the moves' actions", function()
    local game = start({ station = "lunge" })
    local function tap(key)
      game.mapper:key(key, true)
      play(game, 3)
      game.mapper:key(key, false)
      return game.hero.mode
    end
    assert.are.equal("lunging", tap("z"))
    play(game, 60)
    assert.are.equal("rolling", tap("x"))
    play(game, 60)
    assert.are.same({ "airborne", "pounding" }, { tap("space"), tap("x") })
    game.hero:teleport({ x = 56, y = 3, z = 0 })
    assert.are.equal("swinging", tap("z"))
  end)

  it("takes a move's keys from the tuning script, and its code from a watched copy", function()
    local source = assert(io.open("examples/moves/rolling.lua"))
    local text = source:read("a")
    source:close()
    Shell.write(folder .. "/rolling.lua", text)
    Shell.write(folder .. "/feel.lua", "return { roll = { distance = 2 } }")
    local game = start({ station = "launch", mode = folder .. "/rolling.lua", tuning = folder .. "/feel.lua" })
    local function roll()
      game:respawn()
      game.mapper:key("x", true)
      play(game, 60)
      game.mapper:key("x", false)
      return game.start.position.z - game.hero.position.z
    end
    assert.is.near(2, roll(), 0.01)
    Shell.write(folder .. "/rolling.lua", (text:gsub("local CLIP = %b{}", "local CLIP = { 0.5 }")))
    assert.is.near(1, roll(), 0.01)
  end)

  it("is reached on foot through the gate, where the moves come on", function()
    local game = start()
    game.hero:teleport({ x = 21.5, y = 0, z = 14 }, -90)
    play(game, 1)
    assert.is_nil(game.hero.tuning.wallRun)
    game.mapper:key("w", true)
    play(game, 60)
    assert.are.same({ "path", 8 }, { game.hero.support, game.hero.tuning.wallRun.speed })
  end)

  it("lets the hero through a doorway from the back too", function()
    local game = start()
    game.hero:teleport({ x = 63, y = 0, z = 23 }, 180)
    game.mapper:key("w", true)
    play(game, 80)
    assert.is_true(game.hero.position.x < 65 and game.hero.velocity.x < -3.9)
    assert.is.near(21, game.hero.position.z, 0.01)
  end)

  for _, preset in ipairs({ "first-person", "platformer" }) do
    it("shows the curve from the side, where right is right, and lets go at its end, under " .. preset, function()
      local game = start({ station = "sideScroll", preset = preset })
      play(game, 40)
      local view, feet = game.cameras.view, game.hero.position
      assert.is.near(15.5, fromTower(view.position), 0.01)
      game.mapper:key("d", true)
      play(game, 5)
      assert.is_true(game.hero.velocity.x * view.right.x + game.hero.velocity.z * view.right.z > 1)
      game.mapper:key("d", false)
      game.mapper:key("a", true)
      play(game, 100)
      assert.is_true(feet.z < -7.5)
      assert.is_nil(game.hero.tuning.plane)
      assert.are.equal(game.cameras.third:update(0), game.cameras.view)
    end)
  end

  it("dashes along the view in first person", function()
    local game = start({ camera = "first" })
    game.hero.input:setLook(90, 0)
    play(game, 2)
    game.mapper:key("q", true)
    play(game, 5)
    assert.is_true(game.hero.velocity.x < -5)
  end)

  it("has signs that hide neither what they name nor the hero, from any side", function()
    local game, Lens, shown = start(), require("draw.lens"), {}
    local signs, partsOf = require("draw.signs").new(game), {}
    for _, sign in ipairs(game.course.signs) do
      partsOf[sign.text] = { game.hero.id, table.unpack(sign.parts) }
    end
    local function covers(box, lens, id)
      local vertices = game.world:getTriangles(id)
      for i = 1, #vertices, 3 do
        local x, y = lens:toScreen(lens:toView(vertices[i], math.max(vertices[i + 1], 0), vertices[i + 2]))
        if x > box[1] and x < box[1] + box[3] and y > box[2] and y < box[2] + box[4] - 0.5 then
          return true
        end
      end
      return false
    end
    for _, station in ipairs(game.course.stations) do
      game.hero:teleport(station.position)
      for yaw = 0, 315, 45 do
        game.hero.input:setLook(yaw, -10)
        game.cameras.third:reset()
        local lens = Lens.new(game.cameras.third:update(0), 960, 540)
        for _, label in ipairs(signs:layOut(lens, 1, {})) do
          shown[label.text] = true
          for _, id in ipairs(partsOf[label.text]) do
            assert.is_false(covers(label.box, lens, id), ("%s hides %s"):format(label.text, id))
          end
        end
      end
    end
    for text in pairs(partsOf) do
      assert.is_true(shown[text], text .. " never shows")
    end
  end)

  it("gives each station's own hint where it starts, and none in the yard", function()
    local game = start()
    local signs = require("draw.signs").new(game)
    for _, sign in ipairs(game.course.signs) do
      game.hero:teleport(sign.station.position)
      assert.are.equal(sign.hint and sign or nil, signs:atHand())
      for action in (sign.hint or ""):gmatch("{(%a+)}") do
        assert.is_true(#game.mapper:getBindings(action) > 0, action)
      end
    end
  end)
end)
