#include "sound_devices.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <portaudio.h>
#include <unistd.h>

#include "audio/sound.h"
#include "base/error.h"

namespace earmark::cli {
namespace {

// It is loaded when needed: a wheel cannot carry it, as it has to suit the machine's own sound system.
void* portaudio_function(const char* name) {
  static void* const library = dlopen("libportaudio.so.2", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) throw FileError("sound devices need PortAudio; install it: sudo apt install libportaudio2");
  return function;
}

#define PORTAUDIO(function) reinterpret_cast<decltype(&(function))>(portaudio_function(#function))

// ALSA and JACK complain of every device that is not there.
PaError initialize_quietly() {
  const auto initialize = PORTAUDIO(Pa_Initialize);
  const int saved = dup(STDERR_FILENO);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  const PaError status = initialize();
  dup2(saved, STDERR_FILENO);
  close(nowhere);
  close(saved);
  return status;
}

// A few lost samples do no harm.
void require_transfer(PaError status) {
  if (status != paNoError && status != paInputOverflowed && status != paOutputUnderflowed)
    throw FileError("the sound device failed: {}", PORTAUDIO(Pa_GetErrorText)(status));
}

}  // namespace

SoundDevice::SoundDevice(Kind kind) {
  const bool input = kind == Kind::microphone;
  require_transfer(initialize_quietly());
  const PaDeviceInfo* device = PORTAUDIO(Pa_GetDeviceInfo)(input ? PORTAUDIO(Pa_GetDefaultInputDevice)()
                                                                 : PORTAUDIO(Pa_GetDefaultOutputDevice)());
  rate_ = input && device != nullptr ? static_cast<int>(device->defaultSampleRate) : kSampleRate;
  PaError status = PORTAUDIO(Pa_OpenDefaultStream)(&stream_, input ? 1 : 0, input ? 0 : 1, paInt16, rate_,
                                                   static_cast<unsigned long>(rate_ / 10), nullptr, nullptr);
  if (status == paNoError) status = PORTAUDIO(Pa_StartStream)(stream_);
  if (status == paNoError) return;
  PORTAUDIO(Pa_Terminate)();
  throw FileError("no {} can be used ({}); {}", input ? "microphone" : "loudspeaker",
                  PORTAUDIO(Pa_GetErrorText)(status),
                  input ? "connect one, or give a file or a pipe" : "--out writes a file instead");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has loaded the library.
SoundDevice::~SoundDevice() {
  PORTAUDIO(Pa_StopStream)(stream_);
  PORTAUDIO(Pa_Terminate)();
}

std::string SoundDevice::record() {
  const auto frames = static_cast<size_t>(rate_ / 10);
  std::string samples(frames * sizeof(int16_t), 0);
  require_transfer(PORTAUDIO(Pa_ReadStream)(stream_, samples.data(), frames));
  return samples;
}

void SoundDevice::play(std::string_view samples) {
  require_transfer(PORTAUDIO(Pa_WriteStream)(stream_, samples.data(), samples.size() / sizeof(int16_t)));
}

}  // namespace earmark::cli
