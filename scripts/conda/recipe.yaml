# For rattler-build. See docs/install.md.
package:
  name: propsynth
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - cmake -G Ninja -B conda-build $CMAKE_ARGS -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build --component program --strip

requirements:
  build:
    - gcc_${{ target_platform }} >=16
    - gxx_${{ target_platform }} >=16
    - cmake >=4.4
    - ninja
    - pkg-config
  host:
    - bzip2
    - cli11
    - eigen
    - fmt
    - icu
    - libarchive
    - libboost-devel
    - libsbml
    - libtorch * cpu_generic*
    - libxml2-devel
    - nettle
    - nlohmann_json
    - sleef
    - tbb-devel
    - xbyak
    - zlib
  ignore_run_exports:
    from_package: [libboost-devel]  # Only its headers are used.

tests:
  - script:
      - propsynth "$PREFIX/share/doc/propsynth/models/mapk.xml" --species Erk -o erk.json
      - grep -q ppERK.oscillating erk.json
      - propsynth check "$PREFIX/share/doc/propsynth/models/mapk.xml" erk.json -o results.json

about:
  summary: Certified temporal logic properties of SBML models
  # Mustache and libcsv are compiled in.
  license: MIT AND BSL-1.0 AND LGPL-2.1-or-later
  license_file: LICENSE
