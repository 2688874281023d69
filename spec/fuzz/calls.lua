-- A good call of everything that a script can reach. Each row gives a scene's arguments for one function.
local Jump = require("characterController.movement.jump")
local Native = require("characterController.native")
local Scene = require("spec.fuzz.scene")
local cc = require("characterController")

local vec = Scene.vec
local KEYS = cc.Tuning.describe()
local TURN = { x = 0, y = 0.6, z = 0, w = 0.8 }
local LEVEL = Scene.LEVEL
local ACTIONS = { "jump", "run", "crouch", "dash", "traverse", "fly", "ascend" }
local EVENTS = { "jumped", "landed", "modeChanged", "supportChanged", "blocked", "entered", "exited", "crushed" }
local MODES = { "grounded", "airborne", "flying", "dashing", "mantling", "climbing", "swimming", "odd" }

local function withRow(blob)
  Native.putRow(blob, 0, 1, 2, 3, 4)
  return blob
end

local function anyTuning(random)
  local tuning = Scene.tuning()
  for _ = 1, 3 do
    local key = random:pick(KEYS)
    local group, name = key.key:match("^(%w+)%.(%w+)$")
    if group then
      tuning[group] = { [name] = key.default }
    else
      tuning = { [key.key] = key.default }
    end
  end
  return tuning
end

--- A game's own mode. It may be like itself, or like a mode that is switched off.
local function anyMode(random, meddle)
  return {
    name = "odd",
    like = random:pick({ random:pick(MODES), { random:pick(MODES), random:pick(MODES) }, {} }),
    holdsWalls = random:chance(0.5),
    update = meddle,
    enter = meddle,
    resume = meddle,
    transitions = { { from = random:pick({ "grounded", "airborne" }), when = meddle } },
  }
end

--- The built-in jump logic, which meddles before each of its functions.
local function meddlingJump(meddle)
  local jump = {}
  for name, builtIn in pairs(Jump) do
    jump[name] = function(...)
      meddle()
      return builtIn(...)
    end
  end
  return jump
end

--- Sets a reader, and has it called.
local function readThrough(reader, scene, path)
  cc.Files.setReader(reader)
  cc.Shape.start({ shape = "mesh", file = path }):release()
  scene.sim:watchLevel(path):close()
end

--- Groups of { the name, the object, whether its functions are methods, their arguments by name }.
-- stylua: ignore
return function(scene)
  local random, world, meddle, object = scene.random, scene.world, scene.meddle, scene.config
  local at = vec(random:between(-3, 3), random:between(0, 1), random:between(-3, 3))
  local way, up = vec(random:between(-4, 4), -1, random:between(-4, 4)), vec(0, 1, 0)
  local body = random:pick(Scene.BODIES)
  local id, action, dt = body.id, random:pick(ACTIONS), 1 / 60
  local config = random:chance(0.2) and object or {
    height = 1.8, radius = 0.3, skinWidth = 0.01, maxSlopeAngle = 45, stepHeight = 0.3, groundSnapDistance = 0.3,
    gravity = 20, airControlFactor = 0.3, up = up, cornerCorrection = 0.1, ignore = { log = true }, mask = 1,
  }
  local state = { world = world, grounded = random:chance(0.5) }
  local filter = { mask = 1, ignore = { crate = true }, sensors = true, up = up }
  local tuning = anyTuning(random)
  local mode, modeName = anyMode(random, meddle), random:pick(MODES)
  local saved = not world:isClosed() and Native.saveBodies(world, "restore") or ""
  local planned, plan = pcall(Native.planBodies, world, saved, nil, "exact")
  local savedState = select(2, pcall(scene.hero.saveState, scene.hero))
  local journal = scene.sim.context.observer and scene.sim.context.observer.journal
  local past, ticks = scene.sim.past and scene.sim.past.bodies, scene.sim.ticks
  local keptShape = cc.Shape.new({ shape = "sphere", radius = 1 })
  local newBody, nine = {}, { 0, 0, 0, 1, 0, 1, 2, 0, 2 }
  for key, value in pairs(body) do
    newBody[key] = value
  end
  local shape = cc.Shape.new(Scene.PAINTED)
  local standing = { position = at, radius = 0.3, height = 1.8, grounded = true, axes = { y = up } }
  if random:chance(0.2) then
    newBody = { shape = shape, scale = way, surfaces = { ice = { bounce = 2 } }, user = { worth = 5, { "a" } } }
  end
  newBody.id = random:chance(0.5) and id or nil
  return {
    { "World", cc.World, false, { new = { { gravity = way } }, active = {} } },
    { "world", world, true, {
      add = { newBody }, remove = { id }, has = { id }, getIds = {}, getTransform = { id }, getVelocity = { id },
      setTransform = { id, at, TURN }, moveTo = { "lift", at, TURN }, setVelocity = { id, way, way }, step = { dt },
      getSurface = { id, "ice" }, getVolume = { id }, getTriangles = { id }, getGravity = { {} }, setGravity = { way },
      setSurface = { id, { traction = 1, conveyor = way } }, setVolume = { "pool", { swim = true } }, getUser = { id },
      setFilter = { id, 1, 3 }, getFilter = { id }, setEnabled = { id, random:chance(0.5) }, isEnabled = { id },
      getRevision = { id },
      getDefinition = { id }, isClosed = {}, activate = {},
      addLevel = { "a.obj", { data = LEVEL, scale = 2, up = "z", position = at, rotation = TURN, prefix = "a/",
        surfaces = { ice = { traction = 0.1 } }, body = function() meddle() return newBody end, onFile = meddle } },
      raycast = { at, way, 9, filter }, overlapCapsule = { at, 0.3, 1.8, filter },
      sweepCapsule = { at, 0.3, 1.8, way, 9, filter }, raycastAll = { at, way, 9, filter },
      overlap = { { shape = "box", size = vec(1, 2, 3), scale = 2 }, at, TURN, filter },
      sweep = { { shape = "capsule", radius = 0.3, height = 1.8 }, at, TURN, way, 9, filter },
    } },
    { "Shape", cc.Shape, false, {
      new = { Scene.PAINTED }, start = { Scene.PAINTED }, isReady = { shape }, getDefinition = { shape },
      release = { shape },
    } },
    { "level", scene.level, true, scene.level and { remove = {}, reload = { LEVEL .. "o more\nf 3 2 1" } } or {} },
    { "Math", Native.Math, false, {
      sin = { 1 }, cos = { 1 }, tan = { 1 }, asin = { 0.5 }, acos = { 0.5 }, atan = { 1, 2 }, atan2 = { 1, 2 },
      exp = { 1 }, log = { 8, 2 }, pow = { 2, 0.3 }, hypot = { 3, 4 },
    } },
    { "hit", scene.hit, true, { toTable = {}, unpack = {} } },
    { "bound", { resolve = Native.bindResolve(world, "hero", object) }, false, {
      resolve = {
        { position = vec(at.x, at.y, at.z), motion = vec(1, 0, 1), radius = 0.3, height = 1.8, grounded = true,
          axes = { x = vec(1, 0, 0), y = up, z = vec(0, 0, 1) } },
        dt, 2, 2, 1, 0.3, { slopeLimit = 45, flatBase = true, frame = way, deflection = way, extra = vec(1, 1, 0) } },
    } },
    { "native", Native, false, {
      resolve = { at, way, way, config, state, dt, "hero" }, newConfig = { config },
      castGround = { at, config, state, "hero" }, castWalls = { at, way, 2, config, state, "hero" },
      castCeiling = { at, 2, config, state, "hero" }, shapeConfig = { object, 0.3, 1.8, 45, up },
      steerFriction = { 1, 1, 2, 2, 9, 6, dt }, steerStrafe = { 1, 1, 2, 2, 9, 6, dt },
      steerMomentum = { 1, 1, 2, 2, 9, dt }, surveyWorld = { world },
      openJournal = { world }, takeNote = { journal, {} }, closeJournal = { journal },
      keepShape = { keptShape }, countShape = { keptShape },
      newPast = { 3 }, reachPhase = { world, past, ticks + 1, 1 }, forgetPast = { world, past },
      spanOfPast = { world, past }, inPast = { world, past, ticks - 0.5, "hero", meddle }, worldProblem = { world },
      isNearMovingBody = { world, "hero" }, noteLeap = { world, "hero" },
      surveyVicinities = { world, 0, 1, {} }, digestWithVicinity = { world, "hero", 0.5, at },
      isNearLooseBody = { world, "hero", id }, isNearSensor = { world, "hero", true },
      measureBody = { world, "floor" },
      unpackHit = { scene.hit }, collidesWith = { world, "hero", object, "floor" }, turnByYaw = { 0.6, 0.8, 30 },
      loadLevel = { "a.obj", 2, true, LEVEL }, markReplayed = { world, id },
      bindResolve = { world, "hero", object }, lastHits = {}, hasMovedLast = { state },
      gravityOf = { world, object, { axes = { x = vec(1, 0, 0), y = up, z = vec(0, 0, 1) } } },
      newCharacterConfig = { { maxFallSpeed = 50, gravity = random:pick({ 9, way }) } }, limitInput = { 3, 4 },
      addCharacter = { world, "ghost", 1, 1, random:pick({ true, false }) },
      removeCharacter = { world, random:pick({ "ghost", "rider" }) },
      placeCharacter = { world, "hero", at, 0.3, 1.8, up }, supportCharacter = { world, "hero", id },
      findSensors = { world, "hero", object, at, 0.3, 1.8, 1.6, up, {}, way, 1, id },
      readSupport = { world, id, at }, readMotion = { world, id, at, "ice" },
      sweepDown = { world, object, at, 0.3, 1.8, up, 9, { hero = true } },
      probeWall = { world, object, "hero", standing, 45, 1, 0, 0, 2 },
      pinPoint = { world, id, at }, locatePin = { world, id, 1, 2, 3 },
      braceCharacter = { world, "hero", 80, { id } }, nearestKey = { "hieght", { "height", "radius" } },
      pushBody = { world, id, vec(1, 0, 0), up, way, way, 80, 500, dt, "hero" },
      liftBody = { world, id, up, way, 6, 0, 80, 500, dt }, findTouched = { world, "hero", 0.5, {} },
      findShoved = { world, "hero", way }, shove = { at, way, config, state, "hero" },
      takeBlows = { world, "hero", way, way, way, way, true, dt,
        { { id = id, point = at, normal = up, depth = 0.1 } } },
      weighCharacter = { world, "hero", at, way, dt },
      burdenCharacter = { world, "hero", true, { id = id, force = way, arm = up },
        { { id = id, point = at, normal = up, depth = 0.1 } }, { id = id, point = at, normal = up } },
      findContacts = { at, 0.1, way, true, config, state, "hero" }, newHit = { id, at, up, 1, false, true },
      isOneWay = { world, id }, isLoose = { world, id },
      findMember = { world, "horde", at }, listCrowds = { world },
      turnUp = { at, way, config, state, "hero" },
      ride = { world, "hero", object, standing, 45,
        { id = id, position = at, rotation = TURN }, false, way, false, {} },
      isolate = { "return { select(2, ...) }", "text" },
      newLimit = { 1, 1e6 }, keepTables = { coroutine.create(tostring), tuning, false, at },
      copyKept = { coroutine.create(tostring) }, dropKept = { coroutine.create(tostring) },
      encode = { tuning, "value", true }, decode = { scene.snapshot:match("\n(.*)") }, hash = { id },
      putRow = { Native.newBlob(), 0, 1, way.x, way.y }, getRow = { withRow(Native.newBlob()), 1 },
      newBlob = {}, bytesOf = { Native.newBlob() },
      encodeInto = { Native.newBlob(), { tuning, Native.newBlob() }, "value" },
      getLineage = { world }, isCharacter = { world, id }, poseInStep = { world, id, 0.5 },
      saveBodies = { world, "restore" }, planBodies = { world, saved, "", "exact" },
      upgradeBodies = { { id }, { [id] = nine }, { [id] = { shape = 1, place = 2 } } },
      loadBodies = { world, planned and plan, 0.1 },
      getPushed = { world, "hero" }, setPushed = { world, "hero", id },
      getSystemFiles = { io.stderr }, getNullDevice = {}, getSteadySeconds = {}, getFileReader = {}, setFileReader = {},
      countWinding = { world, at, way, { mask = 1 } },
      setRescuer = { world, function() end },
      pinCharacter = { world, "rider", false },
      packCommand = { "use", 8, { 0, 1, 2, 3, 4, 5, 6, 11 }, 7, true, way.x, way.z, 400, -30 },
      unpackCommand = { "", 7, {}, (Native.packCommand("", 7, { 0, 1, 2, 3, 4, 5, 11 }, 1, false, 1, 1, 9, 9)) },
      packState = { { state = { at, id } }, savedState, 0.1, { "x", x = 1 } },
      unpackState = { Native.packState({ x = 1, { id } }, nil, 0.1, { "x", x = 1 }), "", 0.1, { "x", x = 1 }, {}, at },
      digest = { 1, "text", { at, true } },
      overwrite = { { x = 1, spare = 2 }, at },
      compileShape = { { false, false, "number", { { x = 9 }, { y = "number" }, false, false } } },
    } },
    { "Simulation", cc.Simulation, false, {
      new = { { world = world, tickRate = 60, maxFrame = 0.2, stepWorld = true, actions = { "use" }, rewind = 1 } },
    } },
    { "sim", scene.sim, true, {
      tick = {}, advance = { 0.1 }, snapshot = {}, hash = {}, restore = { scene.snapshot }, resimulate = { 2, meddle },
      spawn = { { position = at, yaw = 10, tuning = tuning } }, despawn = { "rider" }, get = { "hero" },
      rewind = { ticks - random:pick({ 0, 0.5, 1 }), meddle }, oldestTick = {},
      getCharacters = {}, addMode = { mode }, removeMode = { "odd" }, getMode = { "odd" }, setDetector = { meddle },
      on = { random:pick(EVENTS), meddle }, report = { "longFrame", { dropped = 1 } },
      before = { "grounding", meddle }, after = { "movement", meddle }, beforeTick = { meddle },
      afterTick = { meddle }, setJump = { meddlingJump(meddle) }, renderTransform = { id },
      watchMode = { "absent.lua" }, watchJump = { "absent.lua" }, watchLevel = { "absent.glb", { scale = 2 } },
    } },
    { "hero", scene.hero, true, {
      move = { way, { mix = "replace", space = "body", turn = 5 } }, removeMove = { 1 }, hasMove = { 1 },
      addMove = { { [random:pick({ "displacement", "velocity", "to" })] = way, duration = 0.2, mix = "replace" } },
      saveState = { savedState }, loadState = { savedState, savedState },
      teleport = { at, 90 }, addVelocity = { way }, setTuning = { tuning }, setTuningLayer = { "boots", tuning },
      on = { random:pick(EVENTS), meddle }, emit = { "landed", { speed = 1 } }, explain = {},
      modeData = { random:pick({ "dashing", "odd" }), { fuel = 1 } }, setModeData = { "odd", { fuel = 1 } },
      setMode = { modeName }, isLike = { random:pick({ modeName, { "airborne", modeName } }) }, renderLook = {},
      before = { "grounding", meddle }, after = { "movement", meddle }, watchTuning = { "absent.lua" },
      predict = { 0.1, meddle, { untilLanding = true } }, renderPosition = { {} }, eyePosition = { {} },
      renderTilt = { {} }, resimulate = { 1, meddle },
    } },
    { "input", scene.hero.input, true, {
      setMove = { way.x, way.z }, press = { action }, release = { action }, look = { 9, 9 }, setLook = { 9, 9 },
      isDown = { action }, isBuffered = { action, 0.1 }, wasPressed = { action }, consume = { action },
      capture = {}, apply = { (Native.packCommand("", 7, { 3, 1, 0, 2, 0, 0, 10 }, 1, true, 1, 1, 9, 9)) },
    } },
    { "Tuning", cc.Tuning, false, {
      check = { tuning, {} }, parse = { "return { walkSpeed = 1 }", "feel.lua", {} }, defaults = { {} },
      describe = { {} }, getPreset = { "arena" },
    } },
    { "Input", cc.Input, false, { new = { { maps = { cc.Input.defaultMap() }, pad = 1, stickLook = "frame" } } } },
    { "mapper", scene.mapper, true, {
      key = { random:pick({ "w", "space", "j" }), random:chance(0.5) }, mouseButton = { 1, true },
      mouseMotion = { 9, 9 }, mouseWheel = { 0, 1 }, padButton = { 1, "a", true }, padAxis = { 1, "rightx", 0.7 },
      padRemoved = { 1 }, releaseAll = {}, virtualButton = { "jump", true }, virtualAxis = { "move", 1, 1 },
      setScreenSize = { 640, 480 }, touchPressed = { 1, 9, 9 }, touchMoved = { 1, 50, 9 }, touchReleased = { 1 },
      update = { dt }, rebind = { action, { { control = "key:j" } } }, unbind = { action }, resetBindings = { action },
      listen = { action, { done = meddle, cancel = { "key:escape" } } }, getBindings = { action, "keyboardMouse" },
      addMap = { cc.Input.defaultMap() }, attach = { scene.hero }, setPad = { 1 }, getValue = { "move" },
    } },
    { "Crowd", cc.Crowd, false, {
      new = { { world = world, config = config, threads = 2, blocking = true, id = "mob" } },
    } },
    { "crowd", scene.crowd, true, {
      step = { dt }, setConfig = { config }, setBlocking = { true }, add = { at.x, at.y, at.z }, remove = { 1 },
      resize = { 3 }, jump = { 1, 5 }, getFlags = { 1 }, getGrounded = { {} }, getPosition = { 1 },
      setPosition = { 1, at.x, at.y, at.z }, setVelocity = { 1, 1, 1, 1 }, setMoveInput = { 1, 1, 0, 1 },
      getPositions = { {} }, setPositions = { nine }, setVelocities = { nine }, setMoveInputs = { nine },
      getVelocities = {}, getMoveInputs = {}, getVelocity = { 1 }, getMoveInput = { 1 }, count = {},
      save = {}, load = { scene.savedCrowd },
    } },
    { "Recording", cc.Recording, false, {
      record = { scene.sim, { characters = { "hero" }, world = true } }, history = { scene.sim, { seconds = 1 } },
      decode = { "characterController recording 1", "name" }, load = { "absent.rec" },
    } },
    { "recorder", scene.recorder, true, { getRecording = {}, stop = {} } },
    { "history", scene.history, true, { rerun = {}, getRecording = {} } },
    { "recording", scene.recording, true, {
      encode = {}, replay = { { setup = meddle, tuning = tuning, tolerance = 0.1 } },
      play = { scene.sim, { keepTuning = true, tolerance = 0.1 } },
    } },
    { "Files", { setReader = function(reader) readThrough(reader, scene, "a.obj") end, run = cc.Files.run }, false, {
      setReader = { { read = meddle, getInfo = meddle } }, run = { "absent.lua" },
    } },
    { "Levels", require("characterController.levels"), false, { load = { "absent.obj", { scale = 1, up = "z" } } } },
  }
end
