--- Notices when a file's contents change. Sizes and times would miss quick saves, so it compares the bytes.
local Check = require("characterController.internal.base.check")
local Source = require("characterController.internal.reload.source")

---@class Watch
---@field path string
---@field closed boolean
---@field private apply fun(text: string, path: string): boolean?, string?
---@field private seen? string|false The bytes last read; false when the file could not be read.
local Watch = {}
Watch.__index = Watch

--- A watch that has seen nothing yet, so its first poll applies the file.
---@param path string
---@param apply fun(text: string, path: string): boolean?, string? Returns true, or nil and why it refuses the text.
---@return Watch
function Watch.new(path, apply)
  Check.type("path", path, "string")
  Check.type("apply", apply, "function")
  return setmetatable({ path = path, apply = apply, closed = false }, Watch)
end

--- The file's cleaned text; false when its bytes are as last seen; or nil and why it cannot be read.
---@return string|false|nil text
---@return string? message
function Watch:read()
  if self.closed then
    return false
  end
  local bytes, message = Source.read(self.path)
  if (bytes or false) == self.seen then
    return false
  end
  self.seen = bytes or false
  if not bytes then
    return nil, message
  end
  return Source.clean(bytes, self.path)
end

--- True when the file changed and was applied, and false when nothing changed. A file that is refused or cannot be
--- read gives nil and a message once, and then false until it changes again.
---@return boolean? reloaded
---@return string? message
function Watch:poll()
  if self.closed then
    return false
  end
  local bytes, message = Source.read(self.path)
  if (bytes or false) == self.seen then
    return false
  end
  self.seen = bytes or false
  local text, applied
  if bytes then
    text, message = Source.clean(bytes, self.path)
  end
  if text then
    applied, message = self.apply(text, self.path)
  end
  if applied then
    return true
  end
  return nil, message
end

--- Stops watching. What was applied stays.
function Watch:close()
  self.closed, self.seen = true, nil
end

Check.guardMethods(Watch, "a watch")

return Watch
