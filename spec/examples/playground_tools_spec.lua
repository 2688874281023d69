local Playground = require("spec.fixtures.playground")
local Shell = require("spec.fixtures.shell")
local cc = require("characterController")
local lfs = require("lfs")

local ROOT, play = lfs.currentdir(), Playground.play

describe("the playground's game #lua54", function()
  local folder, remove

  local function save(text, name)
    assert(assert(io.open(folder .. "/" .. (name or "feel.lua"), "w")):write(text)):close()
  end

  local function start(options)
    options = options or {}
    options.tuning = options.tuning or folder .. "/feel.lua"
    return Playground.start(options)
  end

  local function hop(game)
    game.mapper:key("w", true)
    play(game, 10)
    game.mapper:key("space", true)
    play(game, 60)
    game.mapper:releaseAll()
  end

  local function top(points)
    local highest = -math.huge
    for _, point in ipairs(points) do
      highest = math.max(highest, point.y)
    end
    return highest
  end

  Playground.install(setup, teardown)

  before_each(function()
    folder, remove = Shell.folder({ ["feel.lua"] = "return { jumpHeight = 0.5, user = { jetpack = true } }" })
  end)

  after_each(function()
    lfs.chdir(ROOT)
    remove()
  end)

  describe("on a save", function()
    it("reruns the last input, however long the edit took, and again at the next save", function()
      local game = start()
      hop(game)
      play(game, 600)
      for _, height in ipairs({ 1.5, 0.8 }) do
        save(("return { jumpHeight = %g }"):format(height))
        play(game, 30)
        local comparison = game.rerun.comparison
        assert.are.equal("feel.lua", comparison.cause)
        assert.is_near(0.5, top(comparison.old), 0.02)
        assert.is_near(height, top(comparison.new), 0.02)
      end
      game.hero.input:setMove(1, 0)
      play(game, 601)
      assert.is_nil(game.rerun.comparison)
    end)

    it("leaves play bit for bit as it is without the rerun", function()
      local games = { start({ station = "crates", tour = true }), start({ station = "crates", tour = true }) }
      games[2].rerun.request = function() end
      for _, game in ipairs(games) do
        play(game, 90)
      end
      save("return { walkSpeed = 6 }")
      for _, game in ipairs(games) do
        play(game, 90)
      end
      assert.is_true(games[1].rerun.comparison.furthest > 0.1)
      assert.is_nil(games[2].rerun.comparison)
      assert.are.equal(games[2].sim:hash(), games[1].sim:hash())
    end)

    it("counts an action of the watched mode as input", function()
      local game = start()
      game.mapper:key("g", true)
      play(game, 30)
      game.mapper:releaseAll()
      play(game, 600)
      save("return { user = { jetpack = false } }")
      play(game, 30)
      assert.is_true(top(game.rerun.comparison.old) > 2)
      assert.is_near(0, top(game.rerun.comparison.new), 0.02)
    end)

    it("has nothing to rerun before any input, which the playground's own keys are not", function()
      local game = start()
      game.mapper:key("v", true)
      play(game, 60)
      save("return { jumpHeight = 2 }")
      play(game, 30)
      assert.are.equal(2, game.hero.tuning.jumpHeight)
      assert.is_nil(game.rerun.comparison)
    end)
  end)

  it("takes a tuning script that waited for a mode, once the mode's file is mended", function()
    local refuse = stub(require("game.journal"), "refuse")
    finally(function()
      refuse:revert()
    end)
    save("return { glide = { sinkSpeed = 3 } }")
    save("return {", "mode.lua")
    local game = start({ mode = folder .. "/mode.lua" })
    play(game, 5)
    local refusals = #refuse.calls
    play(game, 5)
    assert.are.equal(refusals, #refuse.calls, "a file that has not changed was tried again")
    save(("return dofile(%q)"):format(ROOT .. "/examples/glide/gliding.lua"), "mode.lua")
    play(game, 1)
    assert.are.equal(3, game.hero.tuning.glide.sinkSpeed)
  end)

  it("lists the stations when none is near the name", function()
    assert.error_matches(function()
      start({ station = "moon" })
    end, '^%-%-station: there is no "moon"; expected one of .*lowKerb, ')
  end)

  it("marks the landing from the take-off on, and only in the air", function()
    local game = start()
    game.hero.input:setMove(0, 1)
    play(game, 20)
    assert.is_nil(game.flight)
    game.hero.input:press("jump")
    play(game, 2)
    local marked = game.flight.landing.position
    assert.is_true(marked.z < game.hero.position.z - 1)
    repeat
      assert.are.same(marked, game.flight.landing.position)
      play(game, 1)
    until game.hero.grounded
    assert.are.same(marked, game.hero.state.position)
    assert.is_nil(game.flight)
  end)

  it("keeps a refusal for three seconds after its last tick, and through a pause", function()
    local game = start({ station = "highKerb" })
    game.hero.input:setMove(0, 1)
    play(game, 60)
    game.hero.input:setMove(0, 0)
    play(game, 170)
    game.clock.paused = true
    play(game, 60)
    assert.are.equal("nothing was refused", (game.hero:explain()))
    assert.are.equal(1, #game.refusals.lines)
    assert.are.equal("step refused: 0.32 m high, stepHeight is 0.30", game.refusals.lines[1].text)
    game.clock.paused = false
    play(game, 20)
    assert.are.same({}, game.refusals.lines)
  end)

  for station, frames in pairs({ hang = 285, roll = 90, launch = 100, oneWay = 150 }) do
    it(("shows no refusal after the move at the station %s has worked"):format(station), function()
      local game = Playground.start({ station = station, tour = true })
      play(game, frames)
      assert.are.same({}, game.refusals.lines)
    end)
  end

  it("shows a refusal once that two bodies give in the same words", function()
    local game = start({ station = "edgeGuard", tour = true })
    while not game.hero:explain():find("edgeGuard") or game.hero.support ~= "beamEast" do
      play(game, 1)
    end
    assert.are.equal(1, #game.refusals.lines)
  end)

  describe("at the gaps", function()
    local function watch(id, tuning)
      local sim = cc.Simulation.new({ world = cc.World.new() })
      require("course").build(sim.world, sim)
      local bot, seen = sim:get(id), {}
      bot:setTuning(tuning)
      for _ = 1, 900 do
        sim:tick()
        seen[bot.support or "air"], seen[bot:modeData("shuttle").decision or "none"] = true, true
        assert.is_false(bot.position.z < 6 and bot.position.z > -9.8 and bot.position.y < 0.5, "it fell")
      end
      return { seen.platform2 or false, seen.platform3 or false, seen["turn back"] or false }
    end

    for _, case in ipairs({
      { "jumper", "clears both", {}, { true, true, false } },
      { "jumper", "turns back at the second with a low jump", { jumpHeight = 0.05 }, { true, false, true } },
      {
        "jumper",
        "turns back at the first when slow",
        { walkSpeed = 1, runMultiplier = 1, jumpHeight = 0.4 },
        { false, false, true },
      },
      { "plodder", "turns back at the second", {}, { true, false, true } },
      { "plodder", "clears both once it is fast", { walkSpeed = 6 }, { true, true, false } },
    }) do
      it(("the %s %s"):format(case[1], case[2]), function()
        assert.are.same(case[4], watch(case[1], case[3]))
      end)
    end
  end)

  describe("recording", function()
    local function record(game, act)
      lfs.chdir(folder)
      game.deck:toggleRecording()
      act(game)
      game.deck:toggleRecording()
      lfs.chdir(ROOT)
      return folder .. "/" .. game.journal.entries[1].text:match("^saved (.*)")
    end

    local function replayHeadless(file, more)
      return Shell.lua("bin/character-controller", ("replay %s %s"):format(file, more or ""))
    end

    local function assertPlays(file)
      local game = start({ replay = file })
      while game.deck.player do
        play(game, 1)
      end
      assert.are.same({}, game.journal.problems)
      assert.are.equal("the replay matched", game.journal.entries[1].text)
      return game
    end

    it("saves a lap of the tour, which replays headless and in a new game", function()
      local game = start({ tour = true, tuning = Playground.FOLDER .. "/live/tuning.lua" })
      play(game, 100)
      local file = record(game, function()
        repeat
          play(game, 1)
        until game.tour.station == "pool"
      end)
      local result = replayHeadless(file)
      assert.matches("Every tick matches exactly", result.output .. result.errors, 1, true)
      assert.are.same(game.hero.state.position, assertPlays(file).hero.state.position)
    end)

    it("replays one that starts in the middle of a push", function()
      local game = start({ tour = true, station = "crates" })
      play(game, 60)
      local file = record(game, function()
        play(game, 200)
      end)
      assert.is_nil(assert(cc.Recording.load(file)):replay().difference)
      assertPlays(file)
    end)

    it("takes a new name each time, and needs the setup only for a flight on the jetpack", function()
      local game = start()
      assert.matches("playground%-1.rec$", record(game, hop))
      local file = record(game, function()
        game.mapper:key("g", true)
        play(game, 30)
      end)
      assert.matches("playground%-2.rec$", file)
      assert.matches('needs the mode "jetpack"', replayHeadless(file).errors, 1, true)
      assert.are.equal(0, replayHeadless(file, "--setup examples/playground/setup.lua").status)
      assert.is_true(assertPlays(file).hero.position.y > 1)
    end)

    it("keeps a recording that cannot be saved, and tries again #posix", function()
      local game = start()
      stub(game.journal, "refuse")
      assert(lfs.mkdir(folder .. "/gone") and lfs.chdir(folder .. "/gone") and lfs.rmdir(folder .. "/gone"))
      game.deck:toggleRecording()
      hop(game)
      game.deck:toggleRecording()
      assert.matches("playground%-1.rec.*the recording is kept", game.journal.refuse.calls[1].vals[3])
      lfs.chdir(folder)
      game.deck:toggleRecording()
      assert.are.equal(70, assert(cc.Recording.load("playground-1.rec")).ticks)
    end)

    it("plays a recording from another game in the world that it carries", function()
      local sim = cc.Simulation.new({ world = cc.World.new(), tickRate = 30 })
      sim.world:add({
        id = "raft",
        shape = "box",
        size = { x = 40, y = 1, z = 40 },
        position = { x = 0, y = 9.5, z = 0 },
      })
      sim:spawn({ id = "ann", position = { x = 3, y = 10, z = 0 } }).input:setMove(0, 1)
      local recorder = cc.Recording.record(sim)
      for _ = 1, 30 do
        sim:tick()
      end
      assert(recorder:stop():save(folder .. "/raft.rec"))
      local game = assertPlays(folder .. "/raft.rec")
      assert.are.same({ "ann", "raft", "raft" }, { game.hero.id, game.hero.support, game.course.bodies[1].id })
      assert.are.same({ x = 3, y = 10, z = 0 }, game.start.position)
    end)

    it("follows no proxy", function()
      local sim = cc.Simulation.new({ world = cc.World.new() })
      sim.world:add({ id = "moon", shape = "sphere", radius = 1, position = { x = 9, y = 0, z = 0 } })
      local proxy = sim:spawn({ id = "ann", proxy = true, position = { x = 3, y = 0, z = 0 } })
      sim:spawn({ id = "zoe" })
      local recorder = cc.Recording.record(sim)
      proxy:place({ x = 4, y = 0, z = 0 }, 0)
      sim:tick()
      assert(recorder:stop():save(folder .. "/client.rec"))
      local game = assertPlays(folder .. "/client.rec")
      assert.are.same({ "zoe", 4 }, { game.hero.id, game.sim:get("ann").position.x })
    end)

    it("follows a character that is there at the start, and draws a body that comes later", function()
      local sim = cc.Simulation.new({ world = cc.World.new() })
      sim.world:add({ id = "moon", shape = "sphere", radius = 1, position = { x = 9, y = 0, z = 0 } })
      sim:spawn({ id = "zoe" })
      local recorder = cc.Recording.record(sim)
      sim:tick()
      sim:spawn({ id = "ann", position = { x = 3, y = 0, z = 0 } })
      sim.world:add({ id = "comet", shape = "sphere", radius = 1, position = { x = -9, y = 0, z = 0 } })
      sim:tick()
      assert(recorder:stop():save(folder .. "/sky.rec"))
      local game = assertPlays(folder .. "/sky.rec")
      local bodies = game.course.bodies
      assert.are.same({ "zoe", 2, "moon", "comet" }, { game.hero.id, #bodies, bodies[1].id, bodies[2].id })
    end)

    it("says where a replay first differs", function()
      local game = start()
      record(game, hop)
      stub(game.journal, "refuse")
      game.world:add({ shape = "box", size = { x = 2, y = 4, z = 1 }, position = { x = 0, y = 2, z = 10 } })
      game.deck:play()
      play(game, 70)
      assert.matches('the replay differs at tick %d+ .-"hero"', game.journal.refuse.calls[1].vals[3])
      assert.are.equal("the replay differed", game.journal.entries[1].text)
    end)
  end)
end)
