/* libdraco trusts the counts in a stream, so we check them between the steps of its decoder. */
#include "levels/draco.h"

#include <cmath>
#include <cstdio>

extern "C" {
#include "world/error.h"
}

#ifdef CC_HAS_DRACO

#include <draco/compression/entropy/symbol_decoding.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

struct cc_draco_mesh {
  draco::Mesh decoded;
  std::vector<uint32_t> indices;
  std::vector<std::vector<char>> attributes;
};

namespace {

/* About what the decoder takes for one table of corners, and for a number in its packed and its final form. */
constexpr uint64_t BYTES_PER_TRIANGLE = 32, BYTES_PER_NUMBER = 8;
/* Each attribute has tables of its own, which the decoder fills however small the mesh is. */
constexpr int MAX_ATTRIBUTES = 64;

void require(bool condition, const char *cause) {
  if (!condition) {
    throw std::runtime_error(cause);
  }
}

void require(const draco::Status &status) {
  require(status.ok(), status.error_msg());
}

void require_count(bool condition, const char *things, uint64_t found, uint64_t declared) {
  if (!condition) {
    throw std::runtime_error("it has " + std::to_string(found) + " " + things + ", but its accessors have " +
                             std::to_string(declared));
  }
}

/** Whether `work` ran to its end. No exception leaves this. */
template <class Work> bool guarded(cc_error *error, const Work &work) noexcept {
  try {
    work();
    return true;
  } catch (const std::bad_alloc &) {
    return cc_fail(error, "out of memory");
  } catch (const std::exception &cause) {
    return cc_fail(error, "cannot decode the Draco data: %s", cause.what());
  } catch (...) {
    return cc_fail(error, "cannot decode the Draco data");
  }
}

template <class Number> uint32_t read_fixed(draco::DecoderBuffer &buffer) {
  Number number = 0;
  require(buffer.Decode(&number), "it is cut short");
  return number;
}

uint32_t read_varint(draco::DecoderBuffer &buffer) {
  uint32_t number = 0;
  require(draco::DecodeVarint(&number, &buffer), "it is cut short");
  return number;
}

/** A count took four bytes before the version that made it a varint. */
uint32_t read_count(draco::DecoderBuffer &buffer, uint16_t varint_version) {
  return buffer.bitstream_version() < varint_version ? read_fixed<uint32_t>(buffer) : read_varint(buffer);
}

void skip(draco::DecoderBuffer &buffer, int64_t size) {
  require(size <= buffer.remaining_size(), "it is cut short");
  buffer.Advance(size);
}

void skip_metadata_tree(draco::DecoderBuffer &buffer) {
  for (uint64_t unread = 1; unread > 0;) {
    for (uint32_t entries = read_varint(buffer); entries > 0; entries--) {
      skip(buffer, read_fixed<uint8_t>(buffer));
      skip(buffer, read_varint(buffer));
    }
    unread = unread - 1 + read_varint(buffer);
    if (unread > 0) {
      skip(buffer, read_fixed<uint8_t>(buffer));
    }
  }
}

/** We need none of the metadata, and libdraco's memory for nested metadata grows with the square of its size. Takes a
 * buffer that stands after the header. */
std::vector<char> without_metadata(const cc_draco_stream &stream, draco::DecoderBuffer &buffer) {
  std::vector<char> rest(stream.data, buffer.data_head() - 1);
  rest.push_back(0); /* The upper byte of the flags, which holds only that one. */
  for (uint32_t attributes = read_varint(buffer); attributes > 0; attributes--) {
    read_varint(buffer);
    skip_metadata_tree(buffer);
  }
  skip_metadata_tree(buffer);
  rest.insert(rest.end(), buffer.data_head(), stream.data + stream.size);
  return rest;
}

/** Texture coordinates end in a list with at most one orientation for each. libdraco believes any length, so one
 * damaged byte would cost it 256 MiB and many seconds. Takes a buffer that stands after the two bytes that name
 * an attribute's prediction and its transform. */
void check_orientations(draco::DecoderBuffer ahead, uint32_t count, int components) {
  char prediction = ahead.data_head()[-2];
  bool is_portable = prediction == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE;
  if (!is_portable && prediction != draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED) {
    return;
  }
  std::vector<uint32_t> symbols(static_cast<size_t>(count) * components);
  if (read_fixed<uint8_t>(ahead) == 0) {
    skip(ahead, read_fixed<uint8_t>(ahead) * static_cast<int64_t>(symbols.size()));
  } else {
    require(draco::DecodeSymbols(symbols.size(), components, &ahead, symbols.data()), "an attribute is damaged");
  }
  uint32_t orientations = is_portable ? read_fixed<uint32_t>(ahead) : read_count(ahead, DRACO_BITSTREAM_VERSION(2, 2));
  require(orientations <= count, "it has more orientations than texture coordinates");
}

template <class Decoder> class CheckedDecoder final : public Decoder {
public:
  CheckedDecoder(const cc_draco_stream &stream, draco::DecoderBuffer &source) : stream(stream), source(source) {}

  void run(draco::Mesh &mesh) {
    require(this->Decode(draco::DecoderOptions(), &source, &mesh));
  }

private:
  const cc_draco_stream &stream;
  draco::DecoderBuffer &source;

  void spend(uint64_t bytes) {
    require(bytes <= *stream.spare_bytes, "more than the limit of 1 GiB of decoded data");
    *stream.spare_bytes -= bytes;
  }

  /** Reads ahead, in a copy of the buffer, the counts by which the decoder will allocate. */
  void check_counts(draco::DecoderBuffer ahead) {
    uint32_t vertices = 0, triangles = 0, tables = 1;
    if constexpr (std::is_same_v<Decoder, draco::MeshSequentialDecoder>) {
      triangles = read_count(ahead, DRACO_BITSTREAM_VERSION(2, 2));
      vertices = read_count(ahead, DRACO_BITSTREAM_VERSION(2, 2));
    } else {
      if (ahead.bitstream_version() < DRACO_BITSTREAM_VERSION(2, 2)) {
        read_count(ahead, DRACO_BITSTREAM_VERSION(2, 0));
      }
      vertices = read_count(ahead, DRACO_BITSTREAM_VERSION(2, 0));
      triangles = read_count(ahead, DRACO_BITSTREAM_VERSION(2, 0));
      tables += read_fixed<uint8_t>(ahead);
    }
    require_count(triangles == stream.triangle_count, "triangles", triangles, stream.triangle_count);
    require_count(vertices <= stream.vertex_count, "vertices", vertices, stream.vertex_count);
    require(tables <= MAX_ATTRIBUTES, "more than the limit of 64 attributes");
    spend(BYTES_PER_TRIANGLE * triangles * tables);
  }

  bool DecodeConnectivity() override {
    check_counts(source);
    require(Decoder::DecodeConnectivity(), "its triangles are damaged");
    const draco::Mesh &mesh = *this->mesh();
    require_count(mesh.num_faces() == stream.triangle_count, "triangles", mesh.num_faces(), stream.triangle_count);
    require_count(mesh.num_points() <= stream.vertex_count, "vertices", mesh.num_points(), stream.vertex_count);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
      for (draco::PointIndex point : mesh.face(face)) {
        require(point < mesh.num_points(), "an index is out of range");
      }
    }
    return true;
  }

  bool DecodeAllAttributes() override {
    const draco::Mesh &mesh = *this->mesh();
    require(mesh.num_attributes() <= MAX_ATTRIBUTES, "more than the limit of 64 attributes");
    for (int i = 0; i < mesh.num_attributes(); i++) {
      spend(BYTES_PER_NUMBER * mesh.num_points() * mesh.attribute(i)->num_components());
    }
    return Decoder::DecodeAllAttributes();
  }

  /** The decoder asks for this just before it reads an attribute that is predicted from the triangles. */
  const draco::MeshAttributeIndicesEncodingData *GetAttributeEncodingData(int id) const override {
    const draco::MeshAttributeIndicesEncodingData *order = Decoder::GetAttributeEncodingData(id);
    if (order) {
      check_orientations(source, order->num_values, this->mesh()->attribute(id)->num_components());
    }
    return order;
  }
};

void decode(const cc_draco_stream &stream, draco::Mesh &mesh) {
  draco::DecoderBuffer buffer;
  draco::DracoHeader header{};
  buffer.Init(stream.data, stream.size);
  require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header));
  std::vector<char> copy;
  if (header.flags & METADATA_FLAG_MASK) {
    copy = without_metadata(stream, buffer);
  }
  buffer.Init(copy.empty() ? stream.data : copy.data(), copy.empty() ? stream.size : copy.size());
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    CheckedDecoder<draco::MeshSequentialDecoder>(stream, buffer).run(mesh);
  } else {
    require(header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING, "its method is unknown");
    CheckedDecoder<draco::MeshEdgebreakerDecoder>(stream, buffer).run(mesh);
  }
}

template <class Number> std::vector<char> values_as(const draco::PointAttribute &attribute, uint32_t vertex_count) {
  std::vector<Number> element(attribute.num_components());
  size_t size = element.size() * sizeof(Number);
  std::vector<char> values(vertex_count * size + 1);
  require(attribute.is_mapping_identity() || attribute.indices_map_size() >= vertex_count, "values are missing");
  for (draco::PointIndex point(0); point < vertex_count; ++point) {
    draco::AttributeValueIndex index = attribute.mapped_index(point);
    require(index.value() < attribute.size(), "values are missing");
    require(attribute.ConvertValue(index, element.data()), "a value does not fit its accessor's componentType");
    memcpy(&values[point.value() * size], element.data(), size);
  }
  return values;
}

std::vector<char> values_of(const draco::PointAttribute &attribute, uint32_t vertex_count, cc_component_type type) {
  switch (type) {
  case CC_BYTE:
    return values_as<int8_t>(attribute, vertex_count);
  case CC_UNSIGNED_BYTE:
    return values_as<uint8_t>(attribute, vertex_count);
  case CC_SHORT:
    return values_as<int16_t>(attribute, vertex_count);
  case CC_UNSIGNED_SHORT:
    return values_as<uint16_t>(attribute, vertex_count);
  case CC_UNSIGNED_INT:
    return values_as<uint32_t>(attribute, vertex_count);
  default:
    return values_as<float>(attribute, vertex_count);
  }
}

} // namespace

bool cc_has_draco(void) {
  return true;
}

cc_draco_mesh *cc_draco_decode(const cc_draco_stream *stream, cc_error *error) {
  std::unique_ptr<cc_draco_mesh> mesh;
  bool ok = guarded(error, [&] {
    mesh = std::make_unique<cc_draco_mesh>();
    decode(*stream, mesh->decoded);
    mesh->indices.reserve(3 * stream->triangle_count);
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face) {
      for (draco::PointIndex point : mesh->decoded.face(face)) {
        mesh->indices.push_back(point.value());
      }
    }
  });
  return ok ? mesh.release() : nullptr;
}

size_t cc_draco_vertex_count(const cc_draco_mesh *mesh) {
  return mesh->decoded.num_points();
}

const char *cc_draco_indices(const cc_draco_mesh *mesh) {
  return reinterpret_cast<const char *>(mesh->indices.data());
}

const char *cc_draco_attribute(cc_draco_mesh *mesh, size_t id, cc_component_type type, size_t components,
                               cc_error *error) {
  bool ok = guarded(error, [&] {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(static_cast<uint32_t>(id));
    require(attribute != nullptr, "it lacks an attribute that the file names");
    require_count(attribute->num_components() == components, "components", attribute->num_components(), components);
    mesh->attributes.push_back(values_of(*attribute, mesh->decoded.num_points(), type));
  });
  return ok ? mesh->attributes.back().data() : nullptr;
}

void cc_draco_free(cc_draco_mesh *mesh) {
  delete mesh;
}

#else

bool cc_has_draco(void) {
  return false;
}

cc_draco_mesh *cc_draco_decode(const cc_draco_stream *, cc_error *error) {
  cc_fail(error, "this build has no Draco decoder: build with libdraco-dev, or export the level without compression");
  return nullptr;
}

size_t cc_draco_vertex_count(const cc_draco_mesh *) {
  return 0;
}

const char *cc_draco_indices(const cc_draco_mesh *) {
  return nullptr;
}

const char *cc_draco_attribute(cc_draco_mesh *, size_t, cc_component_type, size_t, cc_error *) {
  return nullptr;
}

void cc_draco_free(cc_draco_mesh *) {}

#endif
