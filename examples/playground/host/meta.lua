---@meta host
--- What the host gives scripts. Until `open` has succeeded there are only `open`, `time` and `sleep`.

--- Attribute 0 is the position and 1 the normal.
---@class host.Mesh
--- It draws with the shader last used or set. An instance is 13 numbers: its place, its rotation, its scale, and the
--- shift of its grid.
---@field draw fun(self: host.Mesh, instances: number[], count: integer, frontsOnly: boolean?)

---@class host.Shader
---@field use fun(self: host.Shader)
---@field set fun(self: host.Shader, uniform: string, ...: number) A float or a vector. A sampler reads the shadow map.

---@class host.Window
---@field title string
---@field width integer
---@field height integer
---@field hidden boolean? A hidden window needs no display.

---@class host
---@field open fun(window: host.Window): boolean?, boolean|string True and whether to draw frugally, or nil and why not.
---@field time fun(): number In seconds.
---@field sleep fun(seconds: number)
---@field poll fun(): string?, any, any, any The next event: quit, focusLost, padAdded, or a call of an input mapper.
---@field captureMouse fun(captured: boolean)
---@field resize fun(width: integer, height: integer)
---@field size fun(): integer, integer, integer The picture's width and height, and the shadow map's side, in pixels.
---@field beginPass fun(pass: "shadows"|"solid"|"translucent") The first two clear what they draw on.
---@field newShader fun(vertexSource: string, fragmentSource: string): host.Shader GLSL 3.30, without `#version`.
---@field newMesh fun(vertices: number[], indices: integer[], smooth: boolean?, tints: number[][]?): host.Mesh
---@field setColor fun(r: number, g: number, b: number, a: number?) For the flat drawing below, which is in pixels.
---@field setDepth fun(depth: number?) From -1 to 1: nearer meshes hide flat drawing. Nil is in front of them all.
---@field rectangle fun(x: number, y: number, width: number, height: number)
---@field line fun(x1: number, y1: number, x2: number, y2: number, width: number)
---@field loadFont fun(path: string): boolean A TrueType file that you trust.
---@field text fun(text: string, x: number, y: number, size: number): number From the top left. Gives the width.
---@field textWidth fun(text: string, size: number): number
---@field present fun() Shows the frame.
---@field screenshot fun(path: string): boolean?, string? Saves what has been drawn as a PNG file.
local host = {}

return host
