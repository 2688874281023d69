--- The check of ./dev lint on what Lua modules require. It takes the project's Lua files, from the project's root, and
--- prints each breach of these rules:
--- * A folder of `internal/` reaches only those before it, also by way of public modules, so none are in a cycle.
--- * Nothing but the examples' drawing takes a result from the C library, whose last bit differs between platforms.
--- * What users copy (the modes, the jump logic and the examples) uses only what the docs show.
--- * The library's functions stay in LuaJIT's interpreter, but for those that a game's own loops read through.

local FOLDERS =
  { "base", "tuning", "body", "tick", "snapshot", "reload", "input", "recording", "testing", "sheet", "cli" }

local COPIED = { "^lua/characterController/modes/", "^lua/characterController/movement/jump%.lua$", "^examples/" }

-- The ways from a character or a simulation to its internals.
local PRIVATE_FIELDS = { "_core", "cores", "context", "registry", "reloader", "byId", "BUILT_IN_MODES" }

local ONLY_DRAWS = {
  "^examples/playground/draw/",
  "^examples/playground/figure/",
  "^examples/playground/game/cameras%.lua$",
  "^examples/love/scene%.lua$",
}
local MAY_BE_COMPILED = { "/noJit%.lua$", "/math%.lua$", "/internal/tick/handle%.lua$", "/internal/meta/" }

local INEXACT = "sin cos tan asin acos atan atan2 sinh cosh tanh exp log log10 pow"

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

--- The library's modules that a file requires, without the common start of their names. The main one is "".
---@param text string
---@return string[]
local function requiresOf(text)
  local names = {}
  for name in text:gmatch("require[%s(,]*[\"']characterController%.?([%w_.]*)[\"']") do
    names[#names + 1] = name
  end
  return names
end

local texts, libraryRequires, breaches = {}, {}, 0
for _, path in ipairs(arg) do
  texts[path] = read(path)
  local name = path:match("^lua/characterController/(.*)%.lua$")
  if name then
    libraryRequires[name:gsub("/?init$", ""):gsub("/", ".")] = requiresOf(texts[path])
  end
end

---@param path string
---@param message string
---@param ... string
local function report(path, message, ...)
  print(path .. ": " .. message:format(...))
  breaches = breaches + 1
end

local RANKS = {}
for rank, folder in ipairs(FOLDERS) do
  RANKS[folder] = rank
end

--- The first folder after `rank` that a module is in or, if it is public, leads to.
---@param name string
---@param rank integer
---@param seen table<string, true>
---@return string?
local function findHigherFolder(name, rank, seen)
  local folder = name:match("^internal%.(%w+)")
  if folder or seen[name] then
    return (RANKS[folder] or 0) > rank and folder or nil
  end
  seen[name] = true
  for _, required in ipairs(libraryRequires[name] or {}) do
    folder = folder or findHigherFolder(required, rank, seen)
  end
  return folder
end

---@param path string
---@param folder string
local function checkOrder(path, folder)
  if not RANKS[folder] then
    return report(path, "internal/%s has no place in the order of the folders", folder)
  end
  for _, name in ipairs(requiresOf(texts[path])) do
    local higher = findHigherFolder(name, RANKS[folder], {})
    if higher then
      report(path, "requires %s, and so internal/%s, which comes after internal/%s", name, higher, folder)
    end
  end
end

local MODULE_LIST = read("docs/installing.md"):match("\n## Modules\n(.-)\n## ")
local KIT, MODES = read("docs/kit.md") .. "\n## ", read("docs/modes.md")

--- The part of the kit's reference that is about a module.
---@param name string
---@return string?
local function kitSection(name)
  return KIT:match("\n## `" .. name:gsub("%.", "%%.") .. "`\n(.-)\n## ")
end

---@param name string
---@return boolean
local function isDocumented(name)
  if name:find("^internal") or name == "native" then
    return false
  elseif name:find("^movement%.") then
    return kitSection(name) ~= nil
  elseif name:find("^modes%.") then
    return MODES:find("`" .. name:sub(#"modes." + 1) .. "`", 1, true) ~= nil
  end
  local field = name:gsub("^%l", string.upper)
  return name == ""
    or (MODULE_LIST:find("`" .. field .. "`", 1, true) or MODULE_LIST:find("." .. name .. "`", 1, true)) ~= nil
end

---@param path string
local function checkPublic(path)
  local text = texts[path]
  for _, name in ipairs(requiresOf(text)) do
    if not isDocumented(name) then
      report(path, "requires %s, which the docs do not show as public", name)
    end
  end
  for alias, name in text:gmatch('local (%w+) = require%("characterController%.(movement%.%w+)"%)') do
    for member in text:gmatch("%f[%w_.]" .. alias .. "%.([%w_]+)") do
      if not (kitSection(name) or ""):find("`%w+%." .. member .. "[(`]") then
        report(path, "uses %s.%s, which docs/kit.md does not show", alias, member)
      end
    end
  end
  for _, field in ipairs(PRIVATE_FIELDS) do
    if text:find("%." .. field .. "%f[^%w_]") then
      report(path, "reads the private field %s", field)
    end
  end
end

--- A file's text without its strings and comments.
---@param path string
---@return string
local function codeOf(path)
  return (texts[path]:gsub("\\.", ""):gsub('"[^"\n]*"', ""):gsub("'[^'\n]*'", ""):gsub("%-%-[^\n]*", ""))
end

---@param path string
local function checkInterpreted(path)
  local line = 'require("characterController.noJit")()'
  if codeOf(path):find("%f[%w_]function%f[^%w_]") and not ("\n" .. texts[path]):find("\n" .. line, 1, true) then
    report(path, "has functions, and lacks the line %s", line)
  end
end

---@param path string
local function checkSameBits(path)
  local code = codeOf(path)
  if code:find("^", 1, true) then
    report(path, "uses ^; multiply, or use Math.square or Math.pow")
  end
  for name in INEXACT:gmatch("%S+") do
    if code:find("%f[%w_.]math%." .. name .. "%f[^%w_]") then
      report(path, "uses math.%s; use that of characterController.math", name)
    end
  end
end

---@param path string
---@param patterns string[]
---@return boolean
local function matchesAny(path, patterns)
  for _, pattern in ipairs(patterns) do
    if path:find(pattern) then
      return true
    end
  end
  return false
end

for _, path in ipairs(arg) do
  local folder = path:match("^lua/characterController/internal/(%w+)")
  if folder and folder ~= "meta" then -- That one only declares types.
    checkOrder(path, folder)
  end
  if matchesAny(path, COPIED) then
    checkPublic(path)
  end
  if path:find("^lua/") and not matchesAny(path, MAY_BE_COMPILED) then
    checkInterpreted(path)
  end
  if not matchesAny(path, ONLY_DRAWS) then
    checkSameBits(path)
  end
end
os.exit(breaches == 0 and 0 or 1)
