<?php
// Settings > Tistory, and the notice that shows while posts are being completed.

namespace TistoryRedirects;

defined('ABSPATH') || exit;

const SETTINGS = 'tistory_redirects';
const PROOF = '~([\w.-]*(?:verif|validate)[\w.-]*)["\']?[ \t]+(?:content=["\'])?([\w=+/.-]+)~i'; // a tag, or its two values

add_action('admin_menu', function () {
    $title = say('Tistory', '티스토리');
    add_options_page($title, $title, 'manage_options', SETTINGS, __NAMESPACE__ . '\settings_page');
});
add_action('admin_notices', __NAMESPACE__ . '\notice');
add_action('wp_ajax_' . PASS, function () { // work() has run a batch by now
    wp_send_json(current_user_can('manage_options') ? get_option(PASS)['left'] : 0);
});
register_activation_hook(__DIR__ . '/tistory-redirects.php', __NAMESPACE__ . '\start_again');

function say($english, $korean) {
    return strpos(get_user_locale(), 'ko') === 0 ? $korean : $english;
}

function settings() {
    return get_option(SETTINGS, []) + ['off' => [], 'new_proofs' => []];
}

// What the old blog had under that name, or true; false once she has switched it off.
function switched_on($name) {
    return in_array($name, settings()['off'], true) ? false : data('blog')[$name] ?? true;
}

// Each with its label and its detail. What the old blog did not have gets no switch.
function switches() {
    $blog = data('blog');
    return array_filter([
        'proofs' => [say('Ownership proofs', '소유 확인 태그'), implode(', ', array_column($blog['proofs'], 0))],
        'ads_txt' => ['ads.txt', $blog['ads_txt']],
        'adsense' => [say('AdSense', '애드센스'), $blog['adsense']],
        'analytics' => [say('Analytics', '애널리틱스'), $blog['analytics']],
        'previews' => [say('Previews', '미리보기'), say('A description and picture for search results and chats', '검색 결과와 카카오톡에 보일 설명과 사진')],
        'thin_tags' => [say('Tags', '태그'), say('Keep tags with one post out of search engines', '글이 하나뿐인 태그는 검색에서 빼기')],
        'styles' => [say('Reading', '읽기 편하게'), say('Readable code, tables and bold text', '코드, 표, 굵은 글씨 다듬기')],
    ], function ($switch) { return $switch[1] !== ''; });
}

function save_settings($form) {
    preg_match_all(PROOF, is_string($form['new_proofs']) ? $form['new_proofs'] : '', $tags);
    $off = array_keys(array_diff_key(switches(), $form));
    update_option(SETTINGS, ['off' => $off, 'new_proofs' => array_map(null, $tags[1], $tags[2])]);
    start_again();
    $is_understood = $tags[0] || !$form['new_proofs'];
    add_settings_error(SETTINGS, SETTINGS, $is_understood ? say('Saved.', '저장했습니다.')
        : say('Paste the whole tag, from &lt;meta on. The rest was saved.', '&lt;meta 부터 태그 전체를 붙여 넣으세요. 나머지는 저장했습니다.'), $is_understood ? 'success' : 'error');
}

function settings_page() {
    if (isset($_POST['new_proofs']) && check_admin_referer(SETTINGS)) {
        save_settings(wp_unslash($_POST));
    }
    $proofs = array_map(function ($proof) { return implode(' ', $proof); }, settings()['new_proofs']);
    ?>
    <form class="wrap" method="post">
        <h1><?= esc_html(get_admin_page_title()) ?></h1>
        <?php settings_errors(SETTINGS); wp_nonce_field(SETTINGS); ?>
        <p><?= esc_html(say(
            'Nothing is added that the site has already. Ads and Analytics are left out while you are logged in.',
            '사이트에 이미 있는 것은 다시 넣지 않습니다. 로그인해 있는 동안에는 광고와 애널리틱스가 빠집니다.'
        )) ?></p>
        <table class="form-table" role="presentation">
            <?php foreach (switches() as $name => list($label, $detail)) : ?>
            <tr>
                <th scope="row"><?= esc_html($label) ?></th>
                <td><label><input type="checkbox" name="<?= esc_attr($name) ?>"<?php checked((bool) switched_on($name)); ?>> <?= esc_html($detail) ?></label></td>
            </tr>
            <?php endforeach; ?>
            <tr>
                <th scope="row"><label for="new_proofs"><?= esc_html(say('New ownership proofs', '새 소유 확인 태그')) ?></label></th>
                <td>
                    <textarea id="new_proofs" name="new_proofs" class="large-text code" rows="3"><?= esc_textarea(implode("\n", $proofs)) ?></textarea>
                    <p class="description"><?= esc_html(say('Paste the HTML tag that Google or Naver gives you.', '구글이나 네이버에서 받은 HTML 태그를 붙여 넣으세요.')) ?></p>
                </td>
            </tr>
        </table>
        <?php submit_button(); ?>
    </form>
    <script>
    // A host's firewall refuses a form that holds HTML.
    new_proofs.form.onsubmit = () => { new_proofs.value = new_proofs.value.replace(/<meta|name=|content=|\/?>|["']/g, ''); };
    </script>
    <?php
}

function notice() {
    $pass = current_user_can('manage_options') ? get_option(PASS) : null;
    if ($pass && $pass['left']) : ?>
    <div class="notice notice-info" id="tistory-pass"><p role="status">
        <?= esc_html(say('Completing the posts from Tistory. Keep this page open. Posts left:', '티스토리에서 옮긴 글을 마무리하는 중입니다. 이 페이지를 열어 두세요. 남은 글:')) ?>
        <b><?= (int) $pass['left'] ?></b>
    </p></div>
    <script>
    (async notice => {
        for (let left = 1; left; await new Promise(go => setTimeout(go, 1000))) {
            try {
                left = await (await fetch(<?= wp_json_encode(admin_url('admin-ajax.php?action=' . PASS, 'relative')) ?>)).json();
                notice.querySelector('b').textContent = left;
            } catch (cutOff) {
                await new Promise(go => setTimeout(go, 15000));
            }
        }
        notice.querySelector('p').textContent = <?= wp_json_encode(say('The posts from Tistory are complete.', '티스토리에서 옮긴 글을 모두 마무리했습니다.')) ?>;
    })(document.getElementById('tistory-pass'));
    </script>
    <?php elseif ($pass && $pass['missing']) : ?>
    <div class="notice notice-warning"><p><?= esc_html(sprintf(say(
        'Files of the posts from Tistory are missing, such as uploads/%s. Copy the uploads folder into wp-content. To look again, save Settings > Tistory.',
        '티스토리에서 옮긴 글의 파일이 없습니다(예: uploads/%s). uploads 폴더를 wp-content 안에 복사하세요. 다시 확인하려면 설정 > 티스토리에서 저장을 누르세요.'
    ), $pass['missing'])) ?></p></div>
    <?php endif;
}
