// ML-KEM's NTT as a plug-in of the second interface, with a launch shape and a parameter. It is a
// plain kernel to start from, and no rival to pqbench's own. From the checkout's root:
//
//   nvcc -std=c++17 -arch=native -shared -Xcompiler -fPIC -Iinclude examples/cuda/ntt.cu -o ntt.so
//   pqbench sweep --plugin ./ntt.so --implementation example --op ntt --block 128,256 --param
//   'polys=*' pqbench tune --plugin ./ntt.so --implementation example --op ntt -o ntt.json
#include <pqbench/plugin.h>

#include <array>

namespace {

constexpr unsigned q = 3329;
constexpr unsigned n = 256;
constexpr unsigned warp_size = 32;

/// FIPS 203's Algorithm 9. A warp takes `polys` polynomials at a time, which share each twiddle
/// factor.
template <unsigned polys>
__global__ void ntt(const uint16_t* input, uint16_t* output, size_t count, const uint16_t* zetas) {
  extern __shared__ uint16_t block_memory[];
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned warp = threadIdx.x / warp_size;
  const size_t warps = blockDim.x / warp_size;
  uint16_t* f = block_memory + warp * polys * n;

  for (size_t first = (blockIdx.x * warps + warp) * polys; first < count;
       first += gridDim.x * warps * polys) {
    const size_t present = (count - first < polys ? count - first : polys) * n;
    for (unsigned i = lane; i < polys * n; i += warp_size) {
      f[i] = i < present ? input[first * n + i] : 0;
    }
    for (unsigned length = n / 2; length >= 2; length /= 2) {
      __syncwarp();
      for (unsigned butterfly = lane; butterfly < n / 2; butterfly += warp_size) {
        const unsigned group = butterfly / length;
        const unsigned zeta = zetas[n / 2 / length + group];
        for (unsigned j = butterfly + group * length; j < polys * n; j += n) {
          const unsigned t = zeta * f[j + length] % q;
          f[j + length] = (f[j] + q - t) % q;
          f[j] = (f[j] + t) % q;
        }
      }
    }
    __syncwarp();
    for (unsigned i = lane; i < present; i += warp_size) {
      output[first * n + i] = f[i];
    }
    __syncwarp();
  }
}

int status_of(cudaError_t error, const char** reason) {
  *reason = cudaGetErrorString(error);
  return error == cudaSuccess ? PQBENCH_OK : PQBENCH_FAILED;
}

/// Uploads the twiddle factors: the powers of 17, in bit-reversed order.
int set_up(pqbench_launch* launch, const char** reason) {
  std::array<uint16_t, n / 2> zetas{};
  for (unsigned exponent = 0, power = 1; exponent < zetas.size();
       ++exponent, power = power * 17 % q) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 7; ++bit) {
      reversed |= (exponent >> bit & 1) << (6 - bit);
    }
    zetas[reversed] = power;
  }
  if (const cudaError_t error = cudaMalloc(&launch->state, sizeof zetas); error != cudaSuccess) {
    return status_of(error, reason);
  }
  return status_of(cudaMemcpy(launch->state, zetas.data(), sizeof zetas, cudaMemcpyHostToDevice),
                   reason);
}

int run(const pqbench_launch* launch, const pqbench_batch* batch, const char** reason) {
  const unsigned polys = launch->parameters[0];
  const auto kernel = polys == 1 ? ntt<1> : polys == 2 ? ntt<2> : ntt<4>;
  const size_t shared_bytes = launch->block / warp_size * polys * n * sizeof(uint16_t);
  kernel<<<launch->grid, launch->block, shared_bytes, static_cast<cudaStream_t>(batch->stream)>>>(
      reinterpret_cast<const uint16_t*>(batch->inputs[0].data),
      reinterpret_cast<uint16_t*>(batch->outputs[0].data), batch->count,
      static_cast<const uint16_t*>(launch->state));
  return status_of(cudaGetLastError(), reason);
}

void tear_down(const pqbench_launch* launch) { cudaFree(launch->state); }

constexpr std::array<uint32_t, 3> polys_values{1, 2, 4};
constexpr pqbench_parameter polys_parameter{"polys", polys_values.size(), polys_values.data()};

pqbench_implementation_2 describe_ntt() {
  pqbench_implementation_2 entry{};
  entry.scheme = "ml-kem-768";
  entry.op = "ntt";
  entry.precision = "int16";
  entry.place = PQBENCH_DEVICE;
  entry.shapes.default_block = 128;
  entry.shapes.block_multiple = warp_size;
  entry.shapes.max_block = 512;  // Four polynomials for each of 16 warps take 32 KB.
  entry.shapes.threads_per_item = warp_size;
  entry.parameter_count = 1;
  entry.parameters = &polys_parameter;
  entry.set_up = set_up;
  entry.run = run;
  entry.tear_down = tear_down;
  return entry;
}

}  // namespace

const pqbench_plugin_2* pqbench_plugin_info_2() {
  static const pqbench_implementation_2 entry = describe_ntt();
  static const pqbench_plugin_2 plugin{PQBENCH_PLUGIN_ABI_2, "example", "1.0", 1, &entry};
  return &plugin;
}
