cmake_minimum_required(VERSION 3.25)
project(blur LANGUAGES CXX CUDA)
find_package(gpuqual REQUIRED)
enable_testing()

gpuqual_add_plugin(blur blur.cu)
gpuqual_add_test(NAME blur PLUGIN blur SUITE blur.txt)
gpuqual_add_test(NAME blur-cpu PLUGIN blur CASES "acme.blur/{1,2,1000}/impl=cpu" NO_GPU)
