--- An archive's characterController/native.lua: loads the native module that lies beside it.
--- A host's own search would miss one inside a .love file, and cannot say why one does not suit this machine.
-- luacheck: std luajit
local NAME, ENTRY = "characterController.native", "characterController_native"

local jit, filesystem = package.loaded.jit, package.loaded["love.filesystem"]
if not jit then
  error(("this archive of characterController is for LuaJIT, and this is %s"):format(_VERSION), 0)
end

local EXTENSION = jit.os == "Windows" and ".dll" or ".so"
local FILE = debug.getinfo(1, "S").source:gsub("^@", ""):gsub("%.lua$", "") .. EXTENSION
local failures = {}

local function openBySystem(path)
  local open, problem = package.loadlib(path, "luaopen_" .. ENTRY)
  if not open then
    local cause = tostring(problem) -- Linux names the file in it, and Windows does not.
    table.insert(failures, cause:find(path, 1, true) and cause or path .. ": " .. cause)
  end
  return open
end

--- On Windows only LÖVE's searcher takes a path in UTF-8. It is asked for ENTRY, because NAME finds this file.
local function openByLove(file)
  local usualPath, open = filesystem.getCRequirePath(), nil
  filesystem.setCRequirePath(file)
  for _, search in ipairs(package.loaders) do ---@diagnostic disable-line: deprecated
    local found = search(ENTRY)
    if type(found) == "function" then
      open = found
      break
    end
  end
  filesystem.setCRequirePath(usualPath)
  return open
end

--- The system cannot load from inside a .love file or a fused game, so it is given a copy in the save directory.
local function openCopy()
  local copy, bytes = ENTRY .. EXTENSION, filesystem.read(FILE)
  if filesystem.read(copy) ~= bytes then
    filesystem.remove(copy) -- Writing over it would crash a running game that has it loaded.
    local written, problem = filesystem.write(copy, bytes)
    if not written then
      table.insert(failures, ("could not copy %s to the save directory: %s"):format(FILE, problem))
      return nil
    end
  end
  return openByLove(copy) or openBySystem(filesystem.getSaveDirectory() .. "/" .. copy)
end

local function find()
  if filesystem and filesystem.getInfo(FILE) then
    return openByLove(FILE) or openCopy()
  end
  local besideGame = filesystem
    and ("%s/%s%s"):format(filesystem.getSourceBaseDirectory(), NAME:gsub("%.", "/"), EXTENSION)
  local onPath = package.searchpath(NAME, package.cpath)
  return besideGame and openBySystem(besideGame) or openBySystem(FILE) or onPath and openBySystem(onPath)
end

local function advice()
  if jit.arch == "x64" and (jit.os == "Windows" or jit.os == "Linux") then
    local platform = jit.os:lower()
    return ("It comes in character-controller-%s-%s.zip, whose README-%s.txt says what it needs."):format(
      require("characterController.internal.base.release"),
      platform,
      platform
    )
  end
  return "The archives are for Windows and Linux on x64; any other platform needs a build from source."
end

local open = find()
if not open then
  local heading = ("characterController could not load its native module for %s on %s."):format(jit.os, jit.arch)
  error(("%s %s\n\t%s"):format(heading, advice(), table.concat(failures, "\n\t")), 0)
end
return open(NAME)
